import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { TaskState } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { asList } from "@/lib/pull/search";
import { remembered } from "@/lib/remembered";
import type { Source } from "@/lib/source";
import type { TaskAddress } from "../run/find";
import { findInstance, findRun, requireRun } from "../run/find";
import { maskedValue } from "../value/masked-value";
import { type Caller, MAX_LOOKED_UP, type PullFacts } from "./answer";
import { loggedResult } from "./logged-result";
import { pullLookup } from "./lookup";

const ELSEWHERE_BUDGET_MS = 500;

export async function findCaller(source: Source, address: TaskAddress): Promise<Caller> {
  const { dagId, runId, taskId, mapIndex = UNMAPPED, iteration = null } = address;
  const instance = await findInstance(source, address);
  if (instance) return { dagId, runId, ...instance };
  await requireRun(source, address);
  const message = `Run ${runId} of ${dagId} has no task ${taskLabel({ taskId, mapIndex, iteration })}. Choose one on the run's page.`;
  throw new AppError("no_such_task", message, 404);
}

/** For one request. */
export function pullFacts(context: Context, caller: Caller): PullFacts {
  const { source } = context;
  const runOf = remembered(async (dagId: string, runId: string) => {
    const run = await findRun(source, { dagId, runId });
    if (!run) return undefined;
    const { definition, source: which } = await source.definition(run);
    // The version that ran names all its tasks. Any other may lack some of the run's.
    const inRun = which === "ran" ? [] : (await source.taskSummaries(run)).tasks.map(({ taskId }) => taskId);
    return { definition, taskIds: [...new Set([...inRun, ...definition.keys()])].sort() };
  });
  const ofInstance = (run: RunRef, { taskId, mapIndex, iteration }: TaskState, key: string) => ({
    dagId: run.dagId,
    runs: run,
    taskIds: [taskId],
    mapIndexes: [mapIndex],
    iteration,
    key,
  });

  return {
    lookup: remembered((until?: string, lateKeys?: string[]) => pullLookup(source, caller, until, lateKeys)),
    value: (row) => maskedValue(context, row),
    loggedResult: (run, task) => loggedResult(context, run, task),
    async ownResult() {
      const [row] = await source.xcoms({ ...ofInstance(caller, caller, RETURN_KEY), limit: 1 });
      return row && maskedValue(context, row);
    },
    run: ({ dagId, runId }) => runOf(dagId, runId),
    instances: (run, taskId, { mapIndex, iteration }) =>
      source.tasks(run, {
        taskId,
        iteration,
        indexes: mapIndex === undefined ? undefined : [mapIndex, mapIndex],
        limit: MAX_LOOKED_UP,
      }),
    pushes: source.keys,
    async earlierTry(run, task, key) {
      const { earlierTries } = await source.about();
      const rows =
        earlierTries === "none"
          ? []
          : await source.xcoms({
              ...ofInstance(run, task, key),
              withEarlierTries: true,
              limit: MAX_LOOKED_UP,
            });
      return (
        Math.max(0, ...rows.map((row) => row.earlierTry ?? 0)) ||
        (earlierTries === "all" ? "none" : "unknown")
      );
    },
    async newest({ dagId, taskId, key }) {
      const only = (name?: string) => exactly(...(asList(name) ?? []));
      const filter = { ...NO_FILTER, dag: only(dagId), task: only(taskId), key: only(key) };
      return (await source.scan({ filter, limit: 1, deadline: performance.now() + ELSEWHERE_BUDGET_MS }))
        .found[0]?.row;
    },
  };
}
