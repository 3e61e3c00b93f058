import { eq, type SQL, sql } from "drizzle-orm";
import type { RunRef } from "@/lib/xcom";
import { allOf, nullable, text, time } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";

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

/** The FROM and WHERE of a run's current tries. */
export const triesOfRun = (db: Db, { dagId, runId }: RunRef, ...conditions: (SQL | false)[]): SQL =>
  sql`from ${db.layout.currentTries} where ${allOf(eq(tries.dagId, dagId), eq(tries.runId, runId), ...conditions)}`;
