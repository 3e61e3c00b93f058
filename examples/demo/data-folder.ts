import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { AppError } from "@/lib/errors";
import { lockDataFolder } from "./data-lock";
import { type EmbeddedPostgres, startEmbeddedPostgres } from "./embedded-postgres";

export interface DataFolder {
  logsDir: string;
  /** Already starting on its own thread, so that the caller can load other things meanwhile. */
  database: Promise<EmbeddedPostgres>;
  unlock(): void;
}

/** Made under another name first, so that a start killed halfway leaves no broken database. */
async function createDatabase(folder: string): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await (await startEmbeddedPostgres(unfinished)).stop();
  await rename(unfinished, folder);
}

export async function openDataFolder(dataDir: string, report: (step: string) => void): Promise<DataFolder> {
  const unusable = (error: NodeJS.ErrnoException): never => {
    const cause = error.code ?? error.message;
    throw new AppError(
      "bad_data_dir",
      `The demo cannot use ${dataDir} (${cause}). Choose another folder with --data-dir.`,
    );
  };
  await mkdir(dataDir, { recursive: true }).catch(unusable);
  const unlock = await lockDataFolder(dataDir);
  const databaseDir = join(dataDir, "database");
  if (!existsSync(databaseDir)) {
    report(`Creating the demo's database in ${dataDir}`);
    await createDatabase(databaseDir).catch(unusable);
  }
  return {
    logsDir: join(dataDir, "logs"),
    database: startEmbeddedPostgres(databaseDir).catch(unusable),
    unlock,
  };
}
