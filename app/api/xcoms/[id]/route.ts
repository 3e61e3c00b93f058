import { route } from "@/app/api/route-helpers";
import { TEXT_LIMIT } from "@/lib/values/limits";
import { valueQuery } from "@/lib/values/request";
import { valueText } from "@/lib/values/serve";
import { changeRoute } from "../change-route";
import { type ValueRoute, valueRequest } from "./value-request";

export const GET = route<ValueRoute>(valueQuery, async (request) => {
  const { row, open, masking, inStore } = await valueRequest(request);
  return { ...row, ...(await valueText(open, masking)), textLimit: TEXT_LIMIT, inStore };
});
export const PATCH = changeRoute("edit");
export const DELETE = changeRoute("delete");
