import { join } from "node:path";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import type { TriggerRequest } from "@/lib/airflow/control";
import { packageRoot } from "@/lib/workers";
import { demoControl } from "./control";
import type { DataFolder } from "./data-folder";
import { demoDatabase } from "./database";
import { whileThereIsRoom } from "./disk";
import { failUnfinishedRuns } from "./runner/execute-run";
import type { Stage } from "./runner/stage";
import { realClock } from "./runner/stage";
import { seedDemo } from "./seed";

/** Brings the demo's data up to date, and fills it if it is new. */
export async function startDemo(folder: DataFolder, history?: TriggerRequest[]) {
  const { path: dataDir, logsDir } = folder;
  const database = await folder.database;
  const db = demoDatabase(database);
  const stage: Stage = { db, clock: realClock, dataDir, logsDir, filesDir: join(dataDir, "files") };
  await whileThereIsRoom(dataDir, async () => {
    await migrate(db, { migrationsFolder: join(packageRoot(), "demo", "migrations") });
    await seedDemo(stage, history);
    // Runs live in the process that started them, so those that a kill left unfinished never end by themselves.
    await failUnfinishedRuns(stage);
  });
  return {
    stage,
    databaseUrl: database.url,
    control: demoControl(stage),
    async stop() {
      await db.$client.end({ timeout: 2 });
      await database.stop();
      folder.lock.release();
    },
  };
}

export type Demo = Awaited<ReturnType<typeof startDemo>>;
