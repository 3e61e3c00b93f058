import { diffXcoms } from "@/db/queries/diff-xcoms";
import { diffQuery } from "@/lib/diff/request";
import { parseQuery } from "@/lib/query";
import { route } from "../route-helpers";

export const GET = route(diffQuery, ({ query, signal }) => {
  const { before, after } = parseQuery(diffQuery, query);
  return diffXcoms(before, after, signal);
});
