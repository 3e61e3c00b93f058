import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpath, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AppError } from "@/lib/errors";

/**
 * Two PGlite processes on one folder lose rows. The lock is a listening socket, which the system releases
 * at the instant its owner dies and at no other time; a lock file would go stale, or expire under a paused owner.
 */
export async function lockDataFolder(folder: string): Promise<() => void> {
  const name = `xcom-browser-${createHash("sha256")
    .update(await realpath(folder))
    .digest("hex")
    .slice(0, 24)}`;
  // Linux has sockets without a file; elsewhere a dead owner's file is removed below.
  const path = process.platform === "linux" ? `\0${name}` : join(tmpdir(), name);
  const probe = connect(path);
  const inUse = await once(probe, "connect").then(
    () => true,
    () => false,
  );
  probe.destroy();
  const refusal = new AppError(
    "demo_in_use",
    `Another demo is already using ${folder}. Stop it, or give this one its own folder with --data-dir.`,
  );
  if (inUse) throw refusal;
  if (process.platform !== "linux") await rm(path, { force: true });
  const lock = createServer((socket) => socket.destroy()).listen(path);
  await once(lock, "listening").catch(() => Promise.reject(refusal));
  return () => lock.close();
}
