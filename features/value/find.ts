import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import { noSuchRun } from "@/lib/airflow/run";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { asList } from "@/lib/pull/search";
import type { Source } from "@/lib/source";
import { requireDag } from "@/lib/source";
import { nearMisses } from "@/lib/text/near-miss";

const BUDGET_MS = 10_000;

export interface XcomName {
  dag: string;
  task: string;
  key: string;
  run?: string;
  map?: number;
  iteration?: number;
}

/** Says what the run, or the DAG's last runs, hold instead. */
async function notFound(source: Source, { dag: dagId, task, key, run, map }: XcomName): Promise<AppError> {
  const runs = (await source.runsByDue({ dagId, runId: run, limit: 3 })).rows;
  if (run && runs.length === 0) return noSuchRun({ dagId, runId: run });
  if (runs.length === 0) await requireDag(source, dagId);
  const pushed = (await Promise.all(runs.map((one) => source.keys(one, {})))).flat();
  const keys = [...new Set(pushed.filter(({ taskId }) => taskId === task).map((one) => one.key))];
  const [otherTask] = nearMisses(
    task,
    pushed.map(({ taskId }) => taskId),
  );
  const advice =
    keys.length > 0
      ? ` Its keys are ${keys.slice(0, 10).join(", ")}.`
      : otherTask
        ? ` Did you mean the task ${otherTask}?`
        : "";
  const place = `${map === undefined ? "" : ` at map index ${map}`}${run ? ` in run ${run}` : ""}`;
  return new AppError("not_found", `${task} of ${dagId} has no XCom ${key}${place}.${advice}`, 404);
}

/** Without a run, that of the last run due that has it. */
export async function namedXcom(source: Source, name: XcomName): Promise<XcomRow> {
  const { dag: dagId, task, key, map, iteration } = name;
  const filter = {
    ...NO_FILTER,
    dag: exactly(dagId),
    task: exactly(task),
    key: exactly(key),
    map: map === undefined ? [] : [{ from: map, to: map }],
  };
  const latest = name.run
    ? undefined
    : await source.scan({ filter, byDueOf: dagId, limit: 1, deadline: performance.now() + BUDGET_MS });
  const runId = name.run ?? latest?.found[0]?.row.runId;
  if (!runId && latest?.resume)
    throw new AppError(
      "query_timeout",
      `The latest runs of ${dagId} have no XCom ${key} of ${task}. Name a run.`,
      504,
    );
  const choice = { dagId, taskIds: [task], key, mapIndexes: asList(map), iteration, limit: 2 };
  const [row, another] = runId ? await source.xcoms({ ...choice, runs: { runId } }) : [];
  if (!row) throw await notFound(source, name);
  if (!another && (map !== undefined || row.mapIndex === UNMAPPED)) return row;
  const lacking = map === undefined && row.mapIndex !== UNMAPPED ? "map" : "iteration";
  const message = `${task} has a value for each ${lacking === "map" ? "map index" : "iteration"}. Name one, such as ${lacking} ${lacking === "map" ? row.mapIndex : row.iteration}.`;
  throw new AppError("bad_parameter", message, 400, lacking);
}
