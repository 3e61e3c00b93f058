import { xcomHistory } from "@/features/history/history";
import { historyQuery } from "@/features/history/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../route-helpers";

export const GET = route(historyQuery, ({ query, signal }) =>
  xcomHistory(parseQuery(historyQuery, query), signal),
);
