import { countXcoms } from "@/db/xcoms/count";
import { filterOf, filterQuery } from "@/features/grid/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../../route-helpers";

export const GET = route(filterQuery, ({ query, signal }) =>
  countXcoms(filterOf(parseQuery(filterQuery, query)), signal),
);
