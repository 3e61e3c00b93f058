import type { FileHandle } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import type { LogRequest, RemoteLog } from "@/lib/airflow/control";
import { cancelled } from "@/lib/errors";
import { spoolFile } from "@/lib/spool";
import { memory } from "@/lib/work/gate";
import type { AirflowClient } from "./client";
import { downloadLogTo } from "./logs";

/** Logs from the API are kept in temporary files for a while, so that scrolling and searching do not fetch them again. */

const KEPT_MS = { live: 1000, ended: 60_000 };
const MAX_KEPT = { logs: 50, bytes: 1000 * 2 ** 20 };
/** What a download holds in memory. */
const DOWNLOAD_BYTES = 24 * 2 ** 20;

interface Spooled {
  file: FileHandle;
  size: number;
  sources: string[];
}

/** One log, from its download until it is no longer kept and its last reader has closed it. */
class KeptLog {
  private readers = 0;
  private readonly wanted = new AbortController();
  readonly spooled: Promise<Spooled>;

  constructor(client: AirflowClient, request: LogRequest) {
    const { signal } = this.wanted;
    this.spooled = memory.run({ signal, size: DOWNLOAD_BYTES }, async () => {
      const file = await spoolFile();
      try {
        const sources = await downloadLogTo(file, client, request, signal);
        return { file, sources, size: (await file.stat()).size };
      } catch (error) {
        await file.close();
        throw error;
      }
    });
  }

  get isDropped(): boolean {
    return this.wanted.signal.aborted;
  }

  /** Returns the way to let go. The last to do so ends the download, or deletes the file. */
  hold(): () => void {
    this.readers++;
    let isHeld = true;
    return () => {
      this.readers -= Number(isHeld);
      isHeld = false;
      if (this.readers > 0 || this.isDropped) return;
      this.wanted.abort();
      this.spooled.then(({ file }) => file.close()).catch(() => {});
    };
  }
}

const underWay = new Map<string, KeptLog>();
const kept = new LRUCache<string, { log: KeptLog; letGo(): void }>({
  max: MAX_KEPT.logs,
  maxSize: MAX_KEPT.bytes,
  ttl: KEPT_MS.ended,
  ttlAutopurge: true,
  dispose: ({ letGo }) => letGo(),
});

function started(name: string, client: AirflowClient, request: LogRequest): KeptLog {
  const log = new KeptLog(client, request);
  underWay.set(name, log);
  log.spooled
    .then(({ size }) => {
      // An empty answer may only mean that the upload to remote storage has not finished.
      const ttl = request.live || size === 0 ? KEPT_MS.live : KEPT_MS.ended;
      if (!log.isDropped) kept.set(name, { log, letGo: log.hold() }, { size: size + 1, ttl });
    })
    .catch(() => {})
    .finally(() => underWay.get(name) === log && underWay.delete(name));
  return log;
}

/** Only the same credentials share a log. One that has ended is kept for as long as it is being read. */
export async function fetchRemoteLog(
  client: AirflowClient,
  request: LogRequest,
  signal?: AbortSignal,
): Promise<RemoteLog> {
  if (signal?.aborted) throw cancelled();
  const name = JSON.stringify([client.access, request]);
  const known =
    kept.get(name, { updateAgeOnGet: kept.getRemainingTTL(name) > KEPT_MS.live })?.log ?? underWay.get(name);
  const log = known && !known.isDropped ? known : started(name, client, request);
  const letGo = log.hold();
  signal?.addEventListener("abort", letGo);
  const { file, size, sources } = await log.spooled.catch((error) => {
    letGo();
    throw error;
  });
  async function read(start: number, end: number): Promise<Buffer> {
    if (signal?.aborted) throw cancelled();
    const buffer = Buffer.alloc(Math.max(0, Math.min(end, size) - start));
    await file.read(buffer, 0, buffer.length, start);
    return buffer;
  }
  return { sources, bytes: { size, read, close: async () => letGo() } };
}
