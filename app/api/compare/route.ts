import { compareRuns } from "@/db/queries/compare-runs";
import { compareQuery } from "@/lib/diff/request";
import { parseQuery } from "@/lib/query";
import { route } from "../route-helpers";

export const GET = route(compareQuery, ({ query, signal }) =>
  compareRuns(parseQuery(compareQuery, query), signal),
);
