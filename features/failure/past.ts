import type { Run } from "@/lib/airflow/models";
import type { Context } from "@/lib/operations/operation";
import type { Due, Source } from "@/lib/source";
import type { RunValues } from "../fields/read";
import { ValueReader } from "../fields/read";

const MAX_RUNS_BACK = 200;
const SUCCESSES = 20;
/** Through Airflow's API each run is a call. Once there is a success, the search for more stops at this. */
const PATIENCE_MS = 500;

/** The earlier runs in which every instance of a task that ran succeeded, the last first. */
export async function successesBefore(source: Source, run: Run, taskId: string): Promise<Run[]> {
  const deadline = performance.now() + PATIENCE_MS;
  const found: Run[] = [];
  for (let [before, seen]: [Due, number] = [run, 0]; seen < MAX_RUNS_BACK && found.length < SUCCESSES;) {
    const limit = seen === 0 ? 8 : 24;
    const { rows } = await source.runsByDue({ dagId: run.dagId, before, limit });
    const states =
      rows.length > 0
        ? await source.states(
            run.dagId,
            rows.map(({ runId }) => runId),
            taskId,
          )
        : [];
    const has = ({ runId }: Run, wanted: (state: string | null) => boolean) =>
      states.some((one) => one.runId === runId && wanted(one.state));
    found.push(
      ...rows.filter(
        (one) =>
          has(one, (state) => state === "success") &&
          !has(one, (state) => !["success", "skipped", "removed"].includes(state ?? "")),
      ),
    );
    if (rows.length < limit || (found.length > 0 && performance.now() > deadline)) break;
    [before, seen] = [rows.at(-1) ?? run, seen + limit];
  }
  return found.slice(0, SUCCESSES);
}

/** The conf of some runs and what some tasks pushed in them, as far as can be read in a moment. */
export async function valuesIn(context: Context, runs: Run[], taskIds: string[]): Promise<RunValues[]> {
  const deadline = performance.now() + PATIENCE_MS;
  const read: RunValues[] = [];
  for await (const batch of new ValueReader(context, taskIds).batches(runs)) {
    read.push(...batch);
    if (read.length > 1 && performance.now() > deadline) break;
  }
  return read;
}
