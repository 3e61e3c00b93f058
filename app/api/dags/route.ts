import { route } from "@/app/api/route-helpers";
import { listDags } from "@/db/dags";
import { dagListQuery } from "@/features/run/request";
import { parseQuery } from "@/lib/operations/input";

export const GET = route(dagListQuery, ({ query }) => listDags(parseQuery(dagListQuery, query)));
