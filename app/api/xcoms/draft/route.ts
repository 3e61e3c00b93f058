import { blankDraft } from "@/app/xcom-changes";
import { runQuery } from "@/lib/flow/request";
import { parseQuery } from "@/lib/query";
import { route } from "../../route-helpers";

const parameters = runQuery.pick({ dag: true }).partial();

export const GET = route(parameters, ({ query }) => blankDraft(parseQuery(parameters, query).dag));
