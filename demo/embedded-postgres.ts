import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { workerPath } from "@/lib/workers";

export interface EmbeddedPostgres {
  /** Serves one connection at a time. */
  url: string;
  stop(): Promise<void>;
}

/** Its socket is in a folder that only this user can enter. */
export async function startEmbeddedPostgres(dataDir: string): Promise<EmbeddedPostgres> {
  // V8 would spend longer on optimizing Postgres than the demo ever spends in it.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const socketDir = mkdtempSync(join(tmpdir(), "xcom-demo-"));
  const worker = new Worker(workerPath("embedded-postgres"), {
    workerData: { dataDir, socketPath: join(socketDir, ".s.PGSQL.5432") },
    execArgv: [],
  });
  await once(worker, "message");
  return {
    url: `postgresql://postgres@/postgres?${new URLSearchParams({ host: socketDir })}`,
    async stop() {
      worker.postMessage("stop");
      await once(worker, "exit");
      await rm(socketDir, { recursive: true, force: true });
    },
  };
}
