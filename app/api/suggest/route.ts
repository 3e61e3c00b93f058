import { suggestNames } from "@/db/queries/suggest-names";
import { filterOf, suggestQuery } from "@/lib/grid/request";
import { parseQuery } from "@/lib/query";
import { route } from "../route-helpers";

export const GET = route(suggestQuery, ({ query, signal }) => {
  const asked = parseQuery(suggestQuery, query);
  return suggestNames(filterOf(asked), asked.field, asked.text, signal);
});
