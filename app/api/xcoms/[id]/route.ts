import { route } from "@/app/api/route-helpers";
import { valueQuery } from "@/features/value/request";
import { valueText } from "@/features/value/serve";
import { TEXT_LIMIT } from "@/lib/values/limits";
import { changeRoute } from "../change-route";
import { type ValueRoute, valueRequest } from "./value-request";

export const GET = route<ValueRoute>(valueQuery, async (request) => {
  const { row, open, masking, inStore } = await valueRequest(request);
  return { ...row, ...(await valueText(open, masking)), textLimit: TEXT_LIMIT, inStore };
});
export const PATCH = changeRoute("edit");
export const DELETE = changeRoute("delete");
