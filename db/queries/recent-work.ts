/** Samples of what Airflow did last, to check that a log folder and an API belong to this database. */
import { isNotNull, sql } from "drizzle-orm";
import type { StartedRun } from "@/lib/airflow/control";
import type { TaskRef } from "@/lib/airflow/xcom";
import { allOf, integer, num, text, time } from "../fields";
import type { Db } from "../read";
import { read, readListing } from "../read";
import { triesOfRun } from "../runs/facts";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";

const SAMPLED_RUNS = 10;

const startedRuns = (db: Db, limit: number) =>
  db.select(
    { dagId: text(dagRun.dagId), runId: text(dagRun.runId), startDate: time(dagRun.startDate) },
    sql`from ${dagRun} where ${allOf(isNotNull(dagRun.startDate), sql`(${db.layout.runIsTest}) is not true`)}
      order by ${dagRun.id} desc limit ${integer(limit)}`,
  );

export const lastStartedRun = async (): Promise<StartedRun | undefined> =>
  (
    await readListing(
      (db) => startedRuns(db, 1),
      (runs) => runs,
    )
  )[0];

/** From each of the last runs, one task that ran to its end and so wrote a log. */
export function tasksWithLogs(): Promise<TaskRef[]> {
  return read(async (db) => {
    const tasks: TaskRef[] = [];
    for (const run of await startedRuns(db, SAMPLED_RUNS)) {
      const ran = sql`${tries.state} in ('success', 'failed') and ${tries.tryNumber} > 0 and ${tries.operator} not like '%Empty%'`;
      const [task] = await db.select(
        { taskId: text(tries.taskId), mapIndex: num(tries.mapIndex) },
        sql`${triesOfRun(db, run, ran)} limit 1`,
      );
      if (task) tasks.push({ dagId: run.dagId, runId: run.runId, ...task });
    }
    return tasks;
  });
}
