import { eq, type SQL, sql } from "drizzle-orm";
import type { TaskAddress } from "@/features/run/request";
import type { TaskState } from "@/lib/airflow/run";
import { integer } from "../fields";
import type { Db } from "../read";
import { tries } from "../schema/relations";
import { TASK_STATE, triesOfRun } from "./facts";

/** What Airflow indexes: the map index, or in a loop of Airflow 3.4 the iteration where there is none. */
const slotOf = (db: Db) => (db.layout.name === "3.4" ? tries.regionIndex : tries.mapIndex);

/** The current tries of a task by map index, those of its last iteration first. */
export function instancesOf(
  db: Db,
  task: TaskAddress,
  limit: number,
  condition: SQL | false = false,
): Promise<TaskState[]> {
  const { taskId, iteration } = task;
  const inIteration = typeof iteration === "number" && sql`${tries.iteration} = ${integer(iteration)}`;
  const byIteration = db.layout.name === "3.4" ? sql`${tries.iteration} desc,` : sql``;
  return db.select(
    TASK_STATE,
    sql`${triesOfRun(db, task, eq(tries.taskId, taskId), inIteration, condition)}
      order by ${byIteration} ${slotOf(db)} limit ${integer(limit)}`,
  );
}

export const indexesBetween = (db: Db, from: number, to: number): SQL =>
  sql`${slotOf(db)} between ${integer(from)} and ${integer(to)} and ${tries.mapIndex} >= 0`;

/** The instance that an address names. What it leaves out is the first map index and the last iteration. */
export async function findInstance(db: Db, task: TaskAddress): Promise<TaskState | undefined> {
  const { mapIndex = -1 } = task;
  const index = Math.max(mapIndex, 0);
  const [mapped] = await instancesOf(db, task, 1, indexesBetween(db, index, index));
  return mapped ?? (mapIndex < 0 ? (await instancesOf(db, task, 1))[0] : undefined);
}
