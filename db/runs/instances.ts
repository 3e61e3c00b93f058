import { between, eq, inArray, type SQLWrapper, sql } from "drizzle-orm";
import type { TaskState } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import type { TaskQuery } from "@/lib/source";
import { allOf, integer, nullable, text } from "../fields";
import type { Db } from "../read";
import { tries } from "../schema/relations";
import { taskState, triesOfRun } from "./facts";

/** What Airflow indexes: the map index, or in a loop of Airflow 3.4 the iteration where there is none. */
const slotOf = (db: Db) => (db.layout.name === "3.4" ? tries.regionIndex : tries.mapIndex);

export function selectTasks(db: Db, run: RunRef, query: TaskQuery): Promise<TaskState[]> {
  const { taskId, indexes, iteration, state, limit } = query;
  const byInstance =
    db.layout.name === "3.4" ? sql`${tries.iteration} desc, ${slotOf(db)}` : sql`${slotOf(db)}`;
  const byStart = sql`${tries.startDate} is null, ${tries.startDate}, ${tries.taskId}, ${tries.iteration}, ${tries.mapIndex}`;
  const within = (column: SQLWrapper) =>
    !!indexes && between(column, integer(indexes[0]), integer(indexes[1]));
  return db.select(
    taskState(db),
    sql`${triesOfRun(
      db,
      run,
      taskId !== undefined && eq(tries.taskId, taskId),
      typeof iteration === "number" && sql`${tries.iteration} = ${integer(iteration)}`,
      !!state && eq(tries.state, state),
      within(tries.mapIndex),
      !!indexes && indexes[0] >= 0 && within(slotOf(db)),
    )} order by ${taskId === undefined ? byStart : byInstance} limit ${integer(limit)}`,
  );
}

export function selectStates(db: Db, dagId: string, runIds: string[], taskId: string) {
  return db.select(
    { runId: text(tries.runId), state: nullable(text(tries.state)) },
    sql`from ${db.layout.currentTries}
      where ${allOf(eq(tries.dagId, dagId), eq(tries.taskId, taskId), inArray(tries.runId, runIds))}
      group by ${tries.runId}, ${tries.state}`,
  );
}
