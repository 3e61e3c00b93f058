import { and, eq } from "drizzle-orm";
import { dagRun } from "@/db/schema/airflow";
import type { AirflowControl } from "@/lib/airflow/control";
import { whileThereIsRoom } from "./disk";
import { createRun, type Run } from "./runner/create-run";
import { AIRFLOW_VERSION, findDag } from "./runner/definition";
import { executeRun, failUnfinishedRuns } from "./runner/execute-run";
import type { Stage } from "./runner/stage";
import { demoXcoms } from "./xcom-writer";

async function executeInBackground(stage: Stage, run: Run): Promise<void> {
  try {
    await executeRun(stage, run);
  } catch (error) {
    console.error(`The demo could not finish ${run.dagId} ${run.runId}: ${(error as Error).cause ?? error}`);
    // If the database is closing, the next start fails the run instead.
    await failUnfinishedRuns(stage, eq(dagRun.id, run.pk)).catch(() => {});
  }
}

export const demoControl = (stage: Stage): AirflowControl => ({
  version: async () => AIRFLOW_VERSION,
  check: async () => ({ version: AIRFLOW_VERSION, credentialsWork: true, problem: null }),
  requireRun: async () => {},
  xcoms: demoXcoms(stage),

  async trigger(request) {
    const run = await whileThereIsRoom(stage.dataDir, () =>
      stage.db.transaction((db) => createRun({ ...stage, db }, request)),
    );
    void executeInBackground(stage, run);
    return { dagId: run.dagId, runId: run.runId };
  },

  async runExists({ dagId, runId }) {
    const isRun = and(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId));
    return (await whileThereIsRoom(stage.dataDir, async () => stage.db.$count(dagRun, isRun))) > 0;
  },

  /** The examples are never paused, so all that can go wrong is the name. */
  async unpause(dagId) {
    findDag(dagId);
  },
});
