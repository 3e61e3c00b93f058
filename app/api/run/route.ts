import { z } from "zod";
import { airflowSite, controlProblem } from "@/app/control";
import { runWithTasks } from "@/db/queries/run-with-tasks";
import { parseQuery } from "@/lib/query";
import type { RunAnswer } from "@/lib/run";
import { route } from "../route-helpers";

const parameters = z.object({ dag: z.string().trim(), run: z.string().trim() });

export const GET = route(async ({ query }): Promise<RunAnswer> => {
  const { dag, run } = parseQuery(parameters, query);
  return {
    ...(await runWithTasks({ dagId: dag, runId: run })),
    site: await airflowSite(),
    canTrigger: !controlProblem(),
  };
});
