import { countXcoms } from "@/db/queries/count-xcoms";
import { filterOf, filterQuery } from "@/lib/grid/request";
import { parseQuery } from "@/lib/query";
import { route } from "../../route-helpers";

export const GET = route(filterQuery, ({ query, signal }) =>
  countXcoms(filterOf(parseQuery(filterQuery, query)), signal),
);
