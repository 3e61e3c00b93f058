import { suggestNames } from "@/db/xcoms/suggest";
import { filterOf, suggestQuery } from "@/features/grid/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../route-helpers";

export const GET = route(suggestQuery, ({ query, signal }) => {
  const asked = parseQuery(suggestQuery, query);
  return suggestNames(filterOf(asked), asked.field, asked.text, signal);
});
