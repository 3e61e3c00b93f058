import { route } from "@/app/api/route-helpers";
import { listRuns } from "@/db/queries/list-runs";
import { runListQuery } from "@/lib/flow/request";
import { parseQuery } from "@/lib/query";

export const GET = route(runListQuery, ({ query }) => listRuns(parseQuery(runListQuery, query)));
