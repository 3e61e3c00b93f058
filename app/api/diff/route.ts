import { diffXcoms } from "@/features/history/diff";
import { diffQuery } from "@/features/history/diff-request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../route-helpers";

export const GET = route(diffQuery, ({ query, signal }) => {
  const { before, after } = parseQuery(diffQuery, query);
  return diffXcoms(before, after, signal);
});
