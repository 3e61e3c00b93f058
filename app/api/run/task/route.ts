import { route } from "@/app/api/route-helpers";
import { taskDetail } from "@/db/queries/task-detail";
import { parseTaskQuery } from "@/lib/flow/request";

export const GET = route(({ query }) => taskDetail(parseTaskQuery(query)));
