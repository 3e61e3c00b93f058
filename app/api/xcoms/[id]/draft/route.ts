import { route } from "@/app/api/route-helpers";
import { draftOf } from "@/features/edit/change";
import { revealQuery } from "@/features/value/request";
import { parseQuery } from "@/lib/operations/input";
import type { ValueRoute } from "../value-request";

export const GET = route<ValueRoute>(revealQuery, ({ params, query }) => {
  const { reveal } = parseQuery(revealQuery, query);
  return draftOf(params.id, reveal);
});
