import { route } from "@/app/api/route-helpers";
import { runFlow } from "@/db/queries/run-flow";
import { parseRunQuery, runQuery } from "@/features/run/request";

export const GET = route(runQuery, ({ query }) => runFlow(parseRunQuery(query)));
