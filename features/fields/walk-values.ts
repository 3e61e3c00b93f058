import { exactly } from "@/lib/airflow/filter";
import type { Run } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { isAppError } from "@/lib/errors";
import { groupsOf } from "@/lib/groups";
import type { Found, RunsValues, Source, ValuesQuery } from "@/lib/source";
import { withValues } from "../grid/pending";
import { spoilsOneValue, valueStart } from "../value/whole-value";

/** Each value is a call here, so a task with more indexes than this is only counted. */
const MAX_READ_PER_TASK = 100;

async function valuesOfRun(
  source: Source,
  run: Run,
  { filter, limit, maxBytes }: ValuesQuery,
): Promise<RunsValues["xcoms"]> {
  const { dagId, runId } = run;
  const scan = {
    filter: { ...filter, dag: exactly(dagId), run: exactly(runId) },
    limit,
    lazily: true,
    deadline: Infinity,
  };
  const { found } = await source.scan(scan);
  const nameOf = ({ row }: Found) => `${row.taskId} ${row.key}`;
  const byName = groupsOf(found, nameOf);
  const isRead = (one: Found) => (byName.get(nameOf(one))?.length ?? 0) <= MAX_READ_PER_TASK;
  const described = [
    ...(await withValues(source, found.filter(isRead))),
    ...found.filter((one) => !isRead(one)),
  ];
  return Promise.all(
    described.map(async ({ row, whole }) => {
      const isWorthReading = !whole && !row.bytesEstimated && row.bytes <= maxBytes;
      const bytes = isWorthReading ? await valueStart(source, row.id, maxBytes).catch(unlessSpoilt) : whole;
      const isOneOfSeveral = row.mapIndex !== UNMAPPED || row.iteration !== null;
      return { runId, taskId: row.taskId, key: row.key, isOneOfSeveral, id: () => row.id, bytes };
    }),
  );
}

const unlessSpoilt = (error: unknown) => (spoilsOneValue(error) ? undefined : Promise.reject(error));
const unlessTooLarge = (error: unknown) =>
  isAppError(error) && error.code === "bad_conf" ? new Uint8Array() : Promise.reject(error);

/** For a source that cannot read many runs' values at once. */
export async function walkValues(source: Source, query: ValuesQuery): Promise<RunsValues> {
  const [confs, xcoms] = await Promise.all([
    Promise.all(
      query.runs.map(async (run) => [run.runId, await source.conf(run).catch(unlessTooLarge)] as const),
    ),
    Promise.all(query.runs.map((run) => valuesOfRun(source, run, query))),
  ]);
  return { confs: new Map(confs), xcoms: xcoms.flat() };
}
