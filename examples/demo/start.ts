import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import type { TriggerRequest } from "@/lib/airflow/control";
import { type Config, setConfig } from "@/lib/config";
import { packageRoot } from "@/lib/workers";
import { lockDataFolder } from "./data-lock";
import { demoDatabase } from "./database";
import { startEmbeddedPostgres } from "./embedded-postgres";
import { recoverDemoRuns, seedDemo } from "./seed";

export type DemoSettings = Omit<Config, "demo" | "databaseUrl" | "logsDir">;

/** Made under another name first, so that a start killed halfway leaves no broken database. */
async function createDatabase(folder: string): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await (await startEmbeddedPostgres(unfinished)).stop();
  await rename(unfinished, folder);
}

/** Opens the demo's data and points the product at it. Resolves to the function that closes it. */
export async function startDemo(
  dataDir: string,
  settings: DemoSettings,
  report: (step: string) => void,
  history?: TriggerRequest[],
) {
  await mkdir(dataDir, { recursive: true });
  const unlock = await lockDataFolder(dataDir);
  const databaseDir = join(dataDir, "database");
  if (!existsSync(databaseDir)) {
    report(`Creating the demo's database in ${dataDir}`);
    await createDatabase(databaseDir);
  }
  const database = await startEmbeddedPostgres(databaseDir);
  setConfig({ ...settings, demo: true, databaseUrl: database.url, logsDir: join(dataDir, "logs") });
  const db = demoDatabase();
  await migrate(db, { migrationsFolder: join(packageRoot(), "examples", "demo", "migrations") });
  await seedDemo(history);
  await recoverDemoRuns();

  return async () => {
    await db.$client.end({ timeout: 2 });
    await database.stop();
    unlock();
  };
}
