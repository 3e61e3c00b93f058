import { type FileHandle, mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A file with no name, so that nothing is left behind if the process is killed. */
export async function spoolFile(): Promise<FileHandle> {
  const folder = await mkdtemp(join(tmpdir(), "xcom-spool-"));
  const file = await open(join(folder, "value"), "w+", 0o600);
  await rm(folder, { recursive: true });
  return file;
}
