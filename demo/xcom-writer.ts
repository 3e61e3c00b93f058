import { and, eq, sql } from "drizzle-orm";
import { dagRun, xcom } from "@/db/schema/airflow";
import type { XcomAddress, XcomWriter } from "@/lib/airflow/control";
import { whileThereIsRoom } from "./database";
import { demoStage } from "./runner/stage";

const isAt = ({ dagId, runId, taskId, mapIndex, key }: XcomAddress) =>
  and(
    eq(xcom.dagId, dagId),
    eq(xcom.runId, runId),
    eq(xcom.taskId, taskId),
    eq(xcom.mapIndex, mapIndex),
    eq(xcom.key, key),
  );

/** Stores values as they are, as Airflow does from 3.2.2 on. */
export const demoXcoms: XcomWriter = {
  refusals: async () => ({ write: null, delete: null }),
  forbids: async () => null,
  requireRun: async () => {},

  async add({ dagId, runId, taskId, mapIndex, key }, value) {
    const { db, clock } = demoStage();
    const dagRunId = sql`(select ${dagRun.id} from ${dagRun} where ${and(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId))})`;
    await whileThereIsRoom(() =>
      db
        .insert(xcom)
        .values({ dagRunId, dagId, runId, taskId, mapIndex, key, value, timestamp: clock.now() })
        .onConflictDoNothing(),
    );
  },

  async edit(at, value) {
    const { db, clock } = demoStage();
    await whileThereIsRoom(() => db.update(xcom).set({ value, timestamp: clock.now() }).where(isAt(at)));
  },

  async delete(at) {
    await whileThereIsRoom(() => demoStage().db.delete(xcom).where(isAt(at)));
  },
};
