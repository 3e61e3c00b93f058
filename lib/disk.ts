import { statfs } from "node:fs/promises";
import { AppError } from "./errors";

/** Postgres writes its log in files of 16 MB, and cannot go on after failing to make one. */
const NEEDED_BYTES = 20 * 2 ** 20;

/** The demo's refusal to work on a full disk, if the folder's is. */
export async function fullDisk(folder: string, needed = NEEDED_BYTES): Promise<AppError | undefined> {
  const space = await statfs(folder).catch(() => undefined);
  if (!space || space.bavail * space.bsize >= needed) return undefined;
  const message = `The disk that holds the demo's data (${folder}) is full. Free ${Math.ceil(needed / 2 ** 20)} MB on it, or choose another folder with --data-dir. If the demo then does not answer, restart it.`;
  return new AppError("disk_full", message, 507);
}
