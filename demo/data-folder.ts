import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { fullDisk } from "@/lib/disk";
import { AppError } from "@/lib/errors";
import type { FolderLock } from "./data-lock";
import { lockDataFolder } from "./data-lock";
import { type EmbeddedPostgres, startEmbeddedPostgres } from "./embedded-postgres";

export interface DataFolder {
  path: string;
  logsDir: string;
  /** Already starting on its own thread, so that the caller can load other things meanwhile. */
  database: Promise<EmbeddedPostgres>;
  lock: FolderLock;
}

const NEW_DEMO_BYTES = 70 * 2 ** 20;

/** Made under another name first, so that a start killed halfway leaves no broken folder. */
export async function createWhole(folder: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await fill(unfinished);
  await rename(unfinished, folder);
}

export const createCluster = async (folder: string) => (await startEmbeddedPostgres(folder)).stop();

/** Where a running demo holds the folder, that demo's address. */
export async function openDataFolder(
  dataDir: string,
  report: (step: string) => void,
): Promise<DataFolder | { servedAt: string }> {
  const unusable = async (error: NodeJS.ErrnoException): Promise<never> => {
    const cause = error.code ?? error.message ?? `error ${error.errno}`;
    throw (
      (await fullDisk(dataDir)) ??
      new AppError(
        "bad_data_dir",
        `The demo cannot use ${dataDir} (${cause}). Choose another folder with --data-dir.`,
      )
    );
  };
  await mkdir(dataDir, { recursive: true }).catch(unusable);
  const lock = await lockDataFolder(dataDir);
  if ("servedAt" in lock) return lock;
  const databaseDir = join(dataDir, "database");
  const isNew = !existsSync(databaseDir);
  const full = await fullDisk(dataDir, isNew ? NEW_DEMO_BYTES : undefined);
  if (full) throw full;
  if (isNew) {
    report(`Creating the demo's database in ${dataDir}`);
    await createWhole(databaseDir, createCluster).catch(unusable);
  }
  return {
    path: dataDir,
    logsDir: join(dataDir, "logs"),
    database: startEmbeddedPostgres(databaseDir).catch(unusable),
    lock,
  };
}
