import { blankDraft } from "@/features/edit/change";
import { runQuery } from "@/features/run/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../../route-helpers";

const parameters = runQuery.pick({ dag: true }).partial();

export const GET = route(parameters, ({ query }) => blankDraft(parseQuery(parameters, query).dag));
