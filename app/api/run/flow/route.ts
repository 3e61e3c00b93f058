import { route } from "@/app/api/route-helpers";
import { runFlow } from "@/db/queries/run-flow";
import { parseRunQuery } from "@/lib/flow/request";

export const GET = route(({ query }) => runFlow(parseRunQuery(query)));
