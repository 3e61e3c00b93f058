import { route } from "@/app/api/route-helpers";
import { draftOf } from "@/app/xcom-changes";
import { parseQuery } from "@/lib/query";
import { revealQuery } from "@/lib/values/request";
import type { ValueRoute } from "../value-request";

export const GET = route<ValueRoute>(revealQuery, ({ params, query }) => {
  const { reveal } = parseQuery(revealQuery, query);
  return draftOf(params.id, reveal);
});
