import { route } from "@/app/api/route-helpers";
import { listDags } from "@/db/queries/list-dags";
import { dagListQuery } from "@/lib/flow/request";
import { parseQuery } from "@/lib/query";

export const GET = route(dagListQuery, ({ query }) => listDags(parseQuery(dagListQuery, query)));
