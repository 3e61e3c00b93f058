import { and, eq, sql } from "drizzle-orm";
import { dagRun, xcom } from "@/db/schema/airflow";
import type { XcomAddress, XcomWriter } from "@/lib/airflow/control";
import { whileThereIsRoom } from "./disk";
import type { Stage } from "./runner/stage";

const isAt = ({ dagId, runId, taskId, mapIndex, key }: XcomAddress) =>
  and(
    eq(xcom.dagId, dagId),
    eq(xcom.runId, runId),
    eq(xcom.taskId, taskId),
    eq(xcom.mapIndex, mapIndex),
    eq(xcom.key, key),
  );

/** Stores values as they are, as Airflow does from 3.2.2 on. */
export const demoXcoms = ({ db, clock, dataDir }: Stage): XcomWriter => ({
  refusals: async () => ({ write: null, delete: null }),
  forbids: async () => null,

  async add({ dagId, runId, taskId, mapIndex, key }, value) {
    const dagRunId = sql`(select ${dagRun.id} from ${dagRun} where ${and(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId))})`;
    await whileThereIsRoom(dataDir, () =>
      db
        .insert(xcom)
        .values({ dagRunId, dagId, runId, taskId, mapIndex, key, value, timestamp: clock.now() })
        .onConflictDoNothing(),
    );
  },

  async edit(at, value) {
    await whileThereIsRoom(dataDir, () =>
      db.update(xcom).set({ value, timestamp: clock.now() }).where(isAt(at)),
    );
  },

  async delete(at) {
    await whileThereIsRoom(dataDir, () => db.delete(xcom).where(isAt(at)));
  },
});
