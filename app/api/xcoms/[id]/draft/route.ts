import { route } from "@/app/api/route-helpers";
import { draftOf } from "@/app/xcom-changes";
import { draftQuery } from "@/lib/edit/request";
import { parseQuery } from "@/lib/query";
import type { ValueRoute } from "../value-request";

export const GET = route<ValueRoute>(({ params, query }) => {
  const { reveal } = parseQuery(draftQuery, query);
  return draftOf(params.id, reveal === "1" || reveal === "true");
});
