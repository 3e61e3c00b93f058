import { eq, type SQLWrapper, sql } from "drizzle-orm";
import { noSuchRun } from "@/lib/airflow/run";
import { listTries, noSuchTask } from "@/lib/airflow/tries";
import type { RunRef, TaskRef } from "@/lib/airflow/xcom";
import type { TaskTries } from "@/lib/source";
import { allOf, type Field, flag, nullable, num, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun, logTemplate } from "../schema/airflow";
import { region } from "../schema/airflow34";
import { tries } from "../schema/relations";
import { isRun } from "./facts";
import { loopPosition, type Region } from "./loop-position";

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
  const { state } = own.at(-1) ?? named;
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
    tries: listTries(own, db.layout.takesTriesBack),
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
