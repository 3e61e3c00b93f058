import type { FileHandle } from "node:fs/promises";
import { writeFile } from "node:fs/promises";
import type { LogRequest } from "@/lib/airflow/control";
import { regionQuery } from "@/lib/airflow/links";
import { AppError, isAppError } from "@/lib/errors";
import { parseRecords, structuredEntry } from "@/lib/logs/parse";
import { unescaped } from "@/lib/python/escapes";
import { parseJsonText } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { type Chunks, capped, chunksOf, collect, peek, skip } from "@/lib/values/stream";
import { field, itemsOf, stringOf, type Value } from "@/lib/values/tree";
import { type AirflowClient, runPath } from "./client";
import { transportError } from "./http";

/** The API has no ranges, so a log is fetched whole. */
const MAX_REMOTE_BYTES = 100 * 2 ** 20;
const REMOTE_TIMEOUT_MS = 120_000;

const RECORDS_IN_PAGE = 1000;
/** More than one such page holds. */
const MAX_PAGED_BYTES = 4 * 2 ** 20;
const PREAMBLE_BYTES = 64 * 2 ** 10;

interface Fetched {
  body: Buffer;
  /** Where Airflow says it looked. */
  sources: string[];
}

function logTooLarge(): AppError {
  const message = "This log is over 100 MB, the most that is read through the API. --logs-dir has no limit.";
  return new AppError("log_too_large", message, 413);
}

type Ask = (accept: string, token?: string) => Promise<Buffer>;

/** Writes a log to a file. Of a long one, only the start is ever in memory. Resolves to where Airflow says it looked. */
export async function downloadLogTo(
  file: FileHandle,
  client: AirflowClient,
  { task, tryNumber, region, live }: LogRequest,
  signal: AbortSignal,
): Promise<string[]> {
  const open = async (accept: string, token?: string) => {
    const place = region ? regionQuery(region) : { map_index: String(task.mapIndex) };
    const response = await client.request(() => ({
      path: [...runPath(task), "taskInstances", task.taskId, "logs", tryNumber],
      query: { full_content: "true", ...place, ...(token && { token }) },
      accept,
      needs: "Reading a log needs read on the DAG and on Task Logs.",
      timeoutMs: REMOTE_TIMEOUT_MS,
      signal,
    }));
    async function* chunks(): Chunks {
      try {
        yield* capped((response.body as Chunks | null) ?? chunksOf(), MAX_REMOTE_BYTES, logTooLarge);
      } catch (error) {
        throw isAppError(error) ? error : transportError(error, response.url);
      }
    }
    return { chunks: chunks(), structured: response.headers.get("content-type")?.includes("json") ?? false };
  };
  const ask: Ask = async (accept, token) => collect((await open(accept, token)).chunks);
  // These two media types give the whole log at once. Continuation tokens misbehave in several versions.
  const accept = (await client.api()).generation === 1 ? "text/plain" : "application/x-ndjson";
  const whole = await open(accept).catch((error) => {
    // Airflow 3.0.0 and 3.0.1 have no NDJSON.
    if (!isAppError(error) || error.status !== 406) throw error;
    return undefined;
  });
  const start = whole && (await peek(whole.chunks, MAX_PAGED_BYTES));
  const log = start && splitPreamble(start.head, whole.structured);
  if (start && log && start.head.length === MAX_PAGED_BYTES) {
    await writeFile(file, skip(start.chunks, start.head.length - log.body.length));
    return log.sources;
  }
  const { body, sources } = log && !(live && mayBeFirstPage(log.body)) ? log : await inPages(ask, log);
  await file.writeFile(body);
  return sources;
}

/** Elasticsearch gives a running task's log 1,000 records at a time. A record may have several lines. */
function mayBeFirstPage(body: Buffer): boolean {
  return Math.abs(parseRecords(body).length - RECORDS_IN_PAGE) <= 2;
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

async function inPages(ask: Ask, first: Fetched | undefined): Promise<Fetched> {
  const pages: Fetched[] = [];
  for (let [token, size]: [string | undefined, number] = [undefined, 0]; ;) {
    const answer = parseJsonText(String(await ask("application/json", token)));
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
function splitPreamble(whole: Buffer, structured: boolean): Fetched {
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
