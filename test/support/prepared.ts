import { existsSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { createWhole } from "@/demo/data-folder";
import { type FolderLock, lockDataFolder } from "@/demo/data-lock";

/** For a folder that is slow to make and quick to copy: the first worker to ask makes it in `shelf`, and the others wait. */
export async function copyPrepared(
  shelf: string,
  to: string,
  prepare: (folder: string) => Promise<void>,
): Promise<string> {
  const original = join(shelf, "original");
  await mkdir(shelf, { recursive: true });
  const lock = (await lockDataFolder(shelf)) as FolderLock;
  try {
    if (!existsSync(original)) await createWhole(original, prepare);
  } finally {
    lock.release();
  }
  await cp(original, to, { recursive: true });
  return to;
}
