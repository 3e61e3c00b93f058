import { eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { RunRef } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";
import { getConfig } from "@/lib/settings";
import { allOf, nullable, num, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";

export const isRun = ({ dagId, runId }: RunRef): SQL =>
  allOf(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId));

export function noSuchRun({ dagId, runId }: RunRef): AppError {
  const message = `The database has no run ${runId} of ${dagId}. If it was just triggered, check that --airflow-url and --database-url name the same Airflow.`;
  return new AppError("no_such_run", message, 404);
}

/** Over `dag_run`. */
export const runFacts = (db: Db) => ({
  dagId: text(dagRun.dagId),
  runId: text(dagRun.runId),
  state: text(dagRun.state),
  runType: text(dagRun.runType),
  logicalDate: nullable(time(db.layout.run.logicalDate)),
  runAfter: time(db.layout.run.runAfter),
  startDate: nullable(time(dagRun.startDate)),
  endDate: nullable(time(dagRun.endDate)),
});

/** A template made it, perhaps of a secret. */
export const mapNameOf = (column: SQLWrapper) =>
  nullable({ sql: column, decode: (cell) => maskText(String(cell), new Masker(getConfig().sensitiveNames)) });

/** Over `tries`. */
export const TASK_STATE = {
  taskId: text(tries.taskId),
  mapIndex: num(tries.mapIndex),
  mapName: mapNameOf(tries.mapName),
  state: nullable(text(tries.state)),
  tryNumber: num(tries.tryNumber),
  operator: nullable(text(tries.operator)),
  startDate: nullable(time(tries.startDate)),
  endDate: nullable(time(tries.endDate)),
  attemptId: nullable(text(tries.attemptId)),
  iteration: nullable(num(tries.iteration)),
};

/** The FROM and WHERE of a run's current tries. */
export const triesOfRun = (db: Db, { dagId, runId }: RunRef, ...conditions: (SQL | false)[]): SQL =>
  sql`from ${db.layout.currentTries} where ${allOf(eq(tries.dagId, dagId), eq(tries.runId, runId), ...conditions)}`;

export async function runIdRange(db: Db): Promise<{ first: number; last: number }> {
  const end = (pick: "min" | "max") => num(sql`(select ${sql.raw(pick)}(id) from ${dagRun})`);
  const [range] = await db.select({ first: end("min"), last: end("max") }, sql``);
  return range ?? { first: 0, last: 0 };
}
