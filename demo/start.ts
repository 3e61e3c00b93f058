import { join } from "node:path";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import type { TriggerRequest } from "@/lib/airflow/control";
import { type Config, setConfig } from "@/lib/settings";
import { packageRoot } from "@/lib/workers";
import type { DataFolder } from "./data-folder";
import { demoDatabase, whileThereIsRoom } from "./database";
import { recoverDemoRuns, seedDemo } from "./seed";

export type DemoSettings = Omit<Config, "demo" | "databaseUrl" | "logsDir">;

/** Points the product at the demo's data, filling it if it is new. Resolves to the function that closes it. */
export async function startDemo(folder: DataFolder, settings: DemoSettings, history?: TriggerRequest[]) {
  const database = await folder.database;
  setConfig({
    ...settings,
    demo: true,
    dataDir: folder.path,
    databaseUrl: database.url,
    logsDir: folder.logsDir,
  });
  const db = demoDatabase();
  await whileThereIsRoom(async () => {
    await migrate(db, { migrationsFolder: join(packageRoot(), "demo", "migrations") });
    await seedDemo(history);
    await recoverDemoRuns();
  });

  return async () => {
    await db.$client.end({ timeout: 2 });
    await database.stop();
    folder.unlock();
  };
}
