import { route } from "@/app/api/route-helpers";
import { taskDetail } from "@/db/queries/task-detail";
import { parseTaskQuery, taskQuery } from "@/lib/flow/request";

export const GET = route(taskQuery, ({ query }) => taskDetail(parseTaskQuery(query)));
