import { eq, type SQL, sql } from "drizzle-orm";
import type { RunRef } from "@/lib/airflow/xcom";
import { allOf, flag, maskedText, nullable, num, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";

export const isRun = ({ dagId, runId }: RunRef): SQL =>
  allOf(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId));

/** Over `dag_run`. */
export const runFacts = (db: Db) => ({
  dagId: text(dagRun.dagId),
  runId: text(dagRun.runId),
  runNumber: num(dagRun.id),
  state: text(dagRun.state),
  isTest: flag(db.layout.runIsTest),
  runType: text(dagRun.runType),
  logicalDate: nullable(time(db.layout.run.logicalDate)),
  runAfter: time(db.layout.run.runAfter),
  startDate: nullable(time(dagRun.startDate)),
  endDate: nullable(time(dagRun.endDate)),
});

/** Over `tries`. */
export const taskState = (db: Db) => ({
  taskId: text(tries.taskId),
  mapIndex: num(tries.mapIndex),
  mapName: nullable(maskedText(tries.mapName, db.sensitiveNames)),
  state: nullable(text(tries.state)),
  tryNumber: num(tries.tryNumber),
  operator: nullable(text(tries.operator)),
  startDate: nullable(time(tries.startDate)),
  endDate: nullable(time(tries.endDate)),
  attemptId: nullable(text(tries.attemptId)),
  iteration: nullable(num(tries.iteration)),
});

/** The FROM and WHERE of a run's current tries. */
export const triesOfRun = (db: Db, { dagId, runId }: RunRef, ...conditions: (SQL | false)[]): SQL =>
  sql`from ${db.layout.currentTries} where ${allOf(eq(tries.dagId, dagId), eq(tries.runId, runId), ...conditions)}`;

export async function runIdRange(db: Db): Promise<{ first: number; last: number }> {
  const end = (pick: "min" | "max") => num(sql`(select ${sql.raw(pick)}(id) from ${dagRun})`);
  const [range] = await db.select({ first: end("min"), last: end("max") }, sql``);
  return range ?? { first: 0, last: 0 };
}
