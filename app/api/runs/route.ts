import { route } from "@/app/api/route-helpers";
import { listRuns } from "@/db/runs/list";
import { runListQuery } from "@/features/run/request";
import { parseQuery } from "@/lib/operations/input";

export const GET = route(runListQuery, ({ query }) => listRuns(parseQuery(runListQuery, query)));
