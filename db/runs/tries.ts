import { eq, type SQLWrapper, sql } from "drizzle-orm";
import { noSuchRun } from "@/lib/airflow/run";
import { type RunRef, type TaskRef, UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import type { TaskTries } from "@/lib/source";
import { allOf, type Field, flag, nullable, num, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun, logTemplate } from "../schema/airflow";
import { region } from "../schema/airflow34";
import { tries } from "../schema/relations";
import { isRun } from "./facts";
import { loopPosition, type Region } from "./loop-position";

/** A task with endless retries could otherwise fill the page. */
const MAX_LISTED_TRIES = 1000;

/** MySQL stores region ids as 16 bytes. */
const regionId = (column: SQLWrapper): Field<string | null> =>
  nullable({
    sql: column,
    decode: (cell) => (cell instanceof Uint8Array ? Buffer.from(cell).toString("hex") : String(cell)),
  });

export async function selectTaskTries(db: Db, task: TaskRef, attemptId?: string): Promise<TaskTries> {
  const run = await runLogFacts(db, task);
  const rows = await db.select(
    {
      number: num(tries.tryNumber),
      state: nullable(text(tries.state)),
      isCurrent: flag(tries.isCurrent),
      attemptId: nullable(text(tries.attemptId)),
      regionId: regionId(tries.regionId),
      regionIndex: num(tries.regionIndex),
    },
    sql`from ${db.layout.tries} where ${allOf(
      eq(tries.dagId, task.dagId),
      eq(tries.runId, task.runId),
      eq(tries.taskId, task.taskId),
      eq(tries.mapIndex, task.mapIndex),
    )} order by ${tries.isCurrent}, ${tries.iteration}, ${tries.tryNumber}`,
  );
  const named =
    attemptId && db.layout.name === "3.4" ? rows.find((row) => row.attemptId === attemptId) : rows.at(-1);
  if (!named) throw noSuchTask(task, rows.length > 0);

  const own = rows.filter((row) => row.regionId === named.regionId && row.regionIndex === named.regionIndex);
  const { state, number } = own.at(-1) ?? named;
  const takenBack = db.layout.takesTriesBack && ["deferred", "up_for_reschedule"].includes(state ?? "");
  const latest = number + (takenBack ? 1 : 0);
  const listed = Math.min(latest, MAX_LISTED_TRIES);
  const address = /[^0-]/.test(named.regionId ?? "")
    ? { id: named.regionId ?? "", index: named.regionIndex }
    : null;
  return {
    ...run,
    task,
    state,
    region: address,
    loopPosition: address ? loopPosition(task.taskId, address, await regionsOf(db, task)) : "",
    namedTry: named.isCurrent ? undefined : named.number,
    tries: Array.from({ length: listed }, (_, index) => {
      const number = latest - listed + index + 1;
      const row = number === latest ? own.at(-1) : own.find((row) => row.number === number);
      return { number, state: row?.state ?? null, attemptId: row?.attemptId ?? null };
    }),
  };
}

async function runLogFacts(db: Db, ref: RunRef) {
  const { run } = db.layout;
  const template = sql`select ${logTemplate.filename} from ${logTemplate}`;
  const [found] = await db.select(
    {
      logicalDate: nullable(time(sql`coalesce(${run.logicalDate}, ${run.runAfter})`)),
      madeByDagsTest: flag(db.layout.runIsTest),
      own: nullable(
        text(sql`(${template} where ${logTemplate.id} = coalesce(${dagRun.logTemplateId}, ${logTemplate.id})
          order by ${logTemplate.id} limit 1)`),
      ),
      newest: nullable(text(sql`(${template} order by ${logTemplate.id} desc limit 1)`)),
    },
    sql`from ${dagRun} where ${isRun(ref)}`,
  );
  if (!found) throw noSuchRun(ref);
  const { own, newest, ...facts } = found;
  const templates = [own, newest].filter((filename) => filename !== null);
  // Asked for only when a template needs it, as the demo's runs have no data interval.
  const [interval] = templates.some((filename) => filename.includes("data_interval"))
    ? await db.select(
        {
          intervalStart: nullable(time(sql`data_interval_start`)),
          intervalEnd: nullable(time(sql`data_interval_end`)),
        },
        sql`from ${dagRun} where ${isRun(ref)}`,
      )
    : [];
  return { ...facts, intervalStart: null, intervalEnd: null, ...interval, templates };
}

async function regionsOf(db: Db, { dagId, runId }: RunRef): Promise<Region[]> {
  const rows = await db.select(
    {
      id: regionId(region.id),
      nodeId: text(region.nodeId),
      parentId: regionId(region.parentRegionId),
      parentIndex: num(region.parentRegionIndex),
      forkedFrom: regionId(region.forkedFromRegionId),
    },
    sql`from ${region} where ${allOf(eq(region.dagId, dagId), eq(region.runId, runId))}`,
  );
  return rows.map(({ id, nodeId, parentId, parentIndex, forkedFrom }) => ({
    id: id ?? "",
    nodeId,
    forkedFrom,
    parent: parentId ? { id: parentId, index: parentIndex } : null,
  }));
}

function noSuchTask({ taskId, runId, mapIndex }: TaskRef, otherAttempts: boolean): AppError {
  const cause =
    mapIndex === UNMAPPED ? ". If it is a mapped task, name an index with map" : ` at map index ${mapIndex}`;
  const message = otherAttempts
    ? `${taskId} has no such attempt in run ${runId}.`
    : `Run ${runId} has no task ${taskId}${cause}.`;
  return new AppError("no_such_task", message, 404);
}
