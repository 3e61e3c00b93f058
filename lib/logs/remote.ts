import { type AirflowClient, runPath } from "../airflow/client";
import { transportError } from "../airflow/http";
import { type RegionAddress, regionQuery } from "../airflow/links";
import { AppError, isAppError } from "../errors";
import { singleton } from "../singleton";
import { type Chunks, capped, chunksOf, collect } from "../values/stream";
import type { TaskRef } from "../xcom";
import { structuredEntry } from "./parse";

/** The API has no ranges, so a log is held whole. This bounds one log, and what is kept of all. */
const MAX_REMOTE_BYTES = 100 * 2 ** 20;
const REMOTE_TIMEOUT_MS = 120_000;
const KEPT_MS = { live: 1000, ended: 60_000 };
const PREAMBLE_BYTES = 64 * 2 ** 10;

export interface RemoteRequest {
  task: TaskRef;
  tryNumber: number;
  region: RegionAddress | null;
  live: boolean;
}

export interface RemoteLog {
  body: Buffer;
  /** Where Airflow says it looked. */
  sources: string[];
}

const kept = singleton("remote-logs", () => new Map<string, { log: Promise<RemoteLog>; size: number }>());

/** Kept for a while, for the same credentials, so that scrolling and searching do not fetch it again. */
export function fetchRemoteLog(client: AirflowClient, request: RemoteRequest): Promise<RemoteLog> {
  const key = JSON.stringify([client.access, request]);
  const known = kept.get(key);
  if (known) return known.log;

  const entry = { log: download(client, request), size: 0 };
  const forget = () => kept.get(key) === entry && kept.delete(key);
  kept.set(key, entry);
  entry.log.then(({ body }) => {
    entry.size = body.length;
    // An empty answer may only mean that the upload to remote storage has not finished.
    setTimeout(forget, request.live || body.length === 0 ? KEPT_MS.live : KEPT_MS.ended).unref();
    let total = 0;
    for (const [other, { size }] of [...kept].reverse()) {
      total += size;
      if (total > MAX_REMOTE_BYTES) kept.delete(other);
    }
  }, forget);
  return entry.log;
}

function logTooLarge(): AppError {
  const message = "This log is over 100 MB, the most that is read through the API. --logs-dir has no limit.";
  return new AppError("log_too_large", message, 413);
}

async function download(client: AirflowClient, { task, tryNumber, region }: RemoteRequest) {
  // These two media types give the whole log each time. Continuation tokens misbehave in several versions.
  const response = await client.request(({ generation }) => ({
    path: [...runPath(task), "taskInstances", task.taskId, "logs", tryNumber],
    query: { full_content: "true", ...(region ? regionQuery(region) : { map_index: String(task.mapIndex) }) },
    accept: generation === 1 ? "text/plain" : "application/x-ndjson",
    timeoutMs: REMOTE_TIMEOUT_MS,
  }));
  const body = (response.body as Chunks | null) ?? chunksOf();
  const whole = await collect(capped(body, MAX_REMOTE_BYTES, logTooLarge)).catch((error) => {
    throw isAppError(error) ? error : transportError(error, response.url);
  });
  return splitPreamble(whole, response.headers.get("content-type")?.includes("json") ?? false);
}

/** Airflow begins with where it looked. That changes while a task runs, and would move every offset after it. */
function splitPreamble(whole: Buffer, structured: boolean): RemoteLog {
  const lines = whole.toString("utf8", 0, PREAMBLE_BYTES).split("\n");
  const { count, sources } = structured ? structuredPreamble(lines) : textPreamble(lines);
  const body = whole.subarray(count === 0 ? 0 : Buffer.byteLength(lines.slice(0, count).join("\n")) + 1);
  return { body: body.length < 4 && body.toString().trim() === "" ? Buffer.of() : body, sources };
}

function structuredPreamble(lines: string[]) {
  if (!lines[0]?.includes("::group::Log message source details")) return { count: 0, sources: [] };
  const count = lines.findIndex((line) => line.includes("::endgroup::")) + 1;
  const sources = lines.slice(0, count).flatMap((line) => {
    const { event, sources: listed } = structuredEntry(line) ?? {};
    if (Array.isArray(listed)) return listed.map(String);
    return typeof event === "string" && !event.startsWith("::") ? [event] : [];
  });
  return { count, sources };
}

/** The worker's name, then lines that start with `***`, which later releases put in a group. */
function textPreamble(lines: string[]) {
  const belongs = (line: string) => /^(\*\*\* | INFO - ::(group::Log message source|endgroup::))/.test(line);
  const end = lines.findIndex((line, index) => index > 0 && !belongs(line));
  const count = end < 0 ? lines.length : end;
  const marked = lines.slice(0, count).filter((line) => line.startsWith("*** "));
  return { count, sources: marked.map((line) => line.replace(/^[* ]+/, "")) };
}
