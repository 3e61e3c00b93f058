import { eq, sql } from "drizzle-orm";
import type { XcomAddress } from "@/lib/airflow/control";
import { theOneInstance } from "@/lib/airflow/tries";
import type { Source, WriteTarget } from "@/lib/source";
import { flag, integer, nullable, num, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";
import { fromEachSource } from "../xcoms/conditions";
import type { Position } from "../xcoms/position";
import { encodeXcomId } from "../xcoms/position";
import { locatorOf } from "../xcoms/rows";
import { isRun, triesOfRun } from "./facts";

export async function writeTarget(
  db: Db,
  wanted: Parameters<Source["writeTarget"]>[0],
): Promise<WriteTarget> {
  const { dagId, runId, taskId, mapIndex, key, iteration } = wanted;

  const instances = await db.select(
    {
      runPk: num(sql`(select ${dagRun.id} from ${dagRun} where ${isRun(wanted)})`),
      startDate: nullable(time(sql`(select ${dagRun.startDate} from ${dagRun} where ${isRun(wanted)})`)),
      attemptId: nullable(text(tries.attemptId)),
      iteration: nullable(num(tries.iteration)),
      regionId: nullable(text(tries.regionId)),
      regionIndex: nullable(num(tries.regionIndex)),
    },
    sql`${triesOfRun(
      db,
      wanted,
      eq(tries.taskId, taskId),
      eq(tries.mapIndex, integer(mapIndex)),
      iteration !== null && eq(tries.iteration, integer(iteration)),
    )} limit 2`,
  );
  const task = theOneInstance(wanted, instances);
  const { runPk, attemptId, regionId, regionIndex } = task;
  const slot = regionIndex ?? mapIndex;
  const region = task.iteration !== null && regionId ? { id: regionId, index: slot } : undefined;
  const address: XcomAddress = { dagId, runId, taskId, mapIndex, key, region };
  const position = { runPk, taskId, slot, key, attemptId };
  const run = { dagId, runId, startDate: task.startDate };
  return { address, run, id: encodeXcomId(position), isRunResult: await isRunResult(db, position) };
}

async function isRunResult(db: Db, position: Position): Promise<boolean> {
  if (!db.layout.marksResults) return false;
  const marked = fromEachSource(
    db,
    ({ value, valueAt }) => sql`select dag_result from ${value.table} where ${valueAt(locatorOf(position))}`,
  );
  return (await db.select({ marked: flag(sql`1`) }, sql`from ${marked} marks where dag_result`)).length > 0;
}
