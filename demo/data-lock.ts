import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpath, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { AppError } from "@/lib/errors";

/** A server names its address once it has started. A command holds the folder longest when it is the one to fill it. */
const PATIENCE_MS = 120_000;
/** A holder that is loading the product on a busy machine is silent for some seconds. */
const ANSWER_MS = 15_000;

export interface FolderLock {
  /** Tells those who find the folder taken where its data can be asked for. */
  announce(url: string): void;
  release(): void;
}

export const demoInUse = (folder: string) =>
  new AppError(
    "demo_in_use",
    `Another demo is already using ${folder}. Stop it, or give this one its own folder with --data-dir.`,
  );

/** What the holder says, or undefined when there is none. */
async function askHolder(path: string, folder: string): Promise<string | undefined> {
  const socket = connect({ path, signal: AbortSignal.timeout(ANSWER_MS) });
  return text(socket).catch((error) =>
    error.name === "AbortError" ? Promise.reject(demoInUse(folder)) : undefined,
  );
}

/**
 * Two PGlite processes on one folder lose rows. The lock is a listening socket, which the system releases
 * at the instant its owner dies and at no other time; a lock file would go stale, or expire under a paused owner.
 */
export async function lockDataFolder(folder: string): Promise<FolderLock | { servedAt: string }> {
  const name = `xcom-browser-${createHash("sha256")
    .update(await realpath(folder))
    .digest("hex")
    .slice(0, 24)}`;
  // Linux has sockets without a file; elsewhere a dead owner's file is removed below.
  const path = process.platform === "linux" ? `\0${name}` : join(tmpdir(), name);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(100)) {
    const said = await askHolder(path, folder);
    if (said && /^http:\/\/(127\.[\d.]+|localhost|\[::1\]):\d+$/.test(said)) return { servedAt: said };
    if (said !== undefined) continue;
    if (process.platform !== "linux") await rm(path, { force: true });
    let address = "";
    const lock = createServer((socket) => socket.on("error", () => {}).end(address)).listen(path);
    if (!(await once(lock, "listening").catch(() => false))) continue;
    return {
      announce(url) {
        address = url;
      },
      release: () => lock.close(),
    };
  }
  throw demoInUse(folder);
}
