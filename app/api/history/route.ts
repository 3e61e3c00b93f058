import { xcomHistory } from "@/db/queries/xcom-history";
import { historyQuery } from "@/lib/history/request";
import { parseQuery } from "@/lib/query";
import { route } from "../route-helpers";

export const GET = route(historyQuery, ({ query, signal }) =>
  xcomHistory(parseQuery(historyQuery, query), signal),
);
