import { route } from "@/app/api/route-helpers";
import { parseTaskQuery, taskQuery } from "@/features/run/request";
import { taskDetail } from "@/features/run/task-detail";

export const GET = route(taskQuery, ({ query }) => taskDetail(parseTaskQuery(query)));
