import { compareRuns } from "@/features/history/compare";
import { compareQuery } from "@/features/history/diff-request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../route-helpers";

export const GET = route(compareQuery, ({ query, signal }) =>
  compareRuns(parseQuery(compareQuery, query), signal),
);
