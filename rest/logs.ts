import { LRUCache } from "lru-cache";
import type { LogRequest, RemoteLog } from "@/lib/airflow/control";
import { regionQuery } from "@/lib/airflow/links";
import { AppError, isAppError } from "@/lib/errors";
import { parseRecords, structuredEntry } from "@/lib/logs/parse";
import { unescaped } from "@/lib/python/escapes";
import { parseJsonText } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { type Chunks, capped, chunksOf, collect } from "@/lib/values/stream";
import { field, itemsOf, stringOf, type Value } from "@/lib/values/tree";
import { type AirflowClient, runPath } from "./client";
import { transportError } from "./http";

/** The API has no ranges, so a log is held whole. This bounds one log, and what is kept of all. */
const MAX_REMOTE_BYTES = 100 * 2 ** 20;
const REMOTE_TIMEOUT_MS = 120_000;
const KEPT_MS = { live: 1000, ended: 60_000 };
const RECORDS_IN_PAGE = 1000;
/** More than one such page holds. */
const MAX_PAGED_BYTES = 4 * 2 ** 20;
const PREAMBLE_BYTES = 64 * 2 ** 10;

const kept = new LRUCache<string, RemoteLog, { client: AirflowClient; request: LogRequest }>({
  maxSize: MAX_REMOTE_BYTES + 1,
  sizeCalculation: ({ body }) => body.length + 1,
  ttl: KEPT_MS.ended,
  ttlAutopurge: true,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { options, context: { client, request } }) {
    const log = await download(client, request);
    // An empty answer may only mean that the upload to remote storage has not finished.
    if (request.live || log.body.length === 0) options.ttl = KEPT_MS.live;
    return log;
  },
});

/** Kept for a while, for the same credentials, so that scrolling and searching do not fetch it again. */
export const fetchRemoteLog = (client: AirflowClient, request: LogRequest) =>
  kept.forceFetch(JSON.stringify([client.access, request]), { context: { client, request } });

function logTooLarge(): AppError {
  const message = "This log is over 100 MB, the most that is read through the API. --logs-dir has no limit.";
  return new AppError("log_too_large", message, 413);
}

type Ask = (accept: string, token?: string) => Promise<{ body: Buffer; structured: boolean }>;

async function download(
  client: AirflowClient,
  { task, tryNumber, region, live }: LogRequest,
): Promise<RemoteLog> {
  const ask: Ask = async (accept, token) => {
    const place = region ? regionQuery(region) : { map_index: String(task.mapIndex) };
    const response = await client.request(() => ({
      path: [...runPath(task), "taskInstances", task.taskId, "logs", tryNumber],
      query: { full_content: "true", ...place, ...(token && { token }) },
      accept,
      needs: "Reading a log needs read on the DAG and on Task Logs.",
      timeoutMs: REMOTE_TIMEOUT_MS,
    }));
    const chunks = (response.body as Chunks | null) ?? chunksOf();
    const body = await collect(capped(chunks, MAX_REMOTE_BYTES, logTooLarge)).catch((error) => {
      throw isAppError(error) ? error : transportError(error, response.url);
    });
    return { body, structured: response.headers.get("content-type")?.includes("json") ?? false };
  };
  // These two media types give the whole log at once. Continuation tokens misbehave in several versions.
  const accept = (await client.api()).generation === 1 ? "text/plain" : "application/x-ndjson";
  const whole = await ask(accept).catch((error) => {
    // Airflow 3.0.0 and 3.0.1 have no NDJSON.
    if (!isAppError(error) || error.status !== 406) throw error;
    return undefined;
  });
  const log = whole && splitPreamble(whole.body, whole.structured);
  return log && !(live && mayBeFirstPage(log.body)) ? log : inPages(ask, log);
}

/** Elasticsearch gives a running task's log 1,000 records at a time. A record may have several lines. */
function mayBeFirstPage(body: Buffer): boolean {
  return body.length < MAX_PAGED_BYTES && Math.abs(parseRecords(body).length - RECORDS_IN_PAGE) <= 2;
}

/** As NDJSON has it, so that offsets hold when a log that was read one way is next read the other. */
const compact = (json: string) => json.replace(/("(?:[^"\\]|\\.)*")| /g, "$1");

const PYTHON_TEXT = /, ('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)/gs;

/** Airflow 3 sends a list of records, and Airflow 2 the `repr` of a list of hosts with their text. */
function textOfPage(content: Value | undefined): string {
  if (typeof content !== "string")
    return itemsOf(content)
      .map((record) => `${typeof record === "string" ? record : compact(jsonText(record))}\n`)
      .join("");
  const texts = [...content.matchAll(PYTHON_TEXT)].map(([, quoted = ""]) => unescaped(quoted.slice(1, -1)));
  return texts
    .filter((text) => text.trim())
    .map((text) => text.replace(/\n?$/, "\n"))
    .join("");
}

async function inPages(ask: Ask, first: RemoteLog | undefined): Promise<RemoteLog> {
  const pages: RemoteLog[] = [];
  for (let [token, size]: [string | undefined, number] = [undefined, 0]; ; ) {
    const answer = parseJsonText(String((await ask("application/json", token)).body));
    const content = field(answer, "content");
    const isText = typeof content === "string";
    // The text of Airflow 2 comes without the worker's name before it here.
    const page = splitPreamble(Buffer.from((isText ? "\n" : "") + textOfPage(content)), !isText);
    const previous = pages.at(-1)?.body;
    // Airflow 3.1 answers a token with the whole file again.
    if (previous && page.body.subarray(0, previous.length).equals(previous)) pages.pop();
    pages.push(page);
    size += page.body.length;
    if (size > MAX_REMOTE_BYTES) throw logTooLarge();
    token = stringOf(field(answer, "continuation_token"));
    if (!token || page.body.length === 0 || pages.at(-2)?.body !== previous) break;
  }
  return {
    body: Buffer.concat(pages.map(({ body }) => body)),
    sources: first?.sources ?? pages[0]?.sources ?? [],
  };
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
