import { controlProblem } from "@/app/control";
import { runWithTasks } from "@/db/queries/run-with-tasks";
import { parseRunQuery, runQuery } from "@/features/run/request";
import type { RunAnswer } from "@/lib/airflow/run";
import { airflowSite } from "../../airflow-site";
import { route } from "../route-helpers";

export const GET = route(runQuery, async ({ query }): Promise<RunAnswer> => {
  return {
    ...(await runWithTasks(parseRunQuery(query))),
    site: await airflowSite(),
    canTrigger: !controlProblem(),
  };
});
