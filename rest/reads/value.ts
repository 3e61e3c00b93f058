import { regionQuery } from "@/lib/airflow/links";
import { AppError, isAppError } from "@/lib/errors";
import { xcomGone } from "@/lib/source";
import type { StoredValue } from "@/lib/values/decode";
import { CLASS_LAST } from "@/lib/values/decode";
import { parseJsonText } from "@/lib/values/json";
import type { Chunks } from "@/lib/values/stream";
import { collect, peek, take } from "@/lib/values/stream";
import { isOwnFailure, notTheApi, transportError } from "../http";
import type { Calls } from "./calls";
import type { Address, Entry } from "./entries";
import { decodeId, entryIn, findEntry, NEEDS_XCOMS } from "./entries";
import { tasksPath } from "./instances";
import { ValueCutter, valueOffset } from "./value-member";

/** Airflow writes out a whole value before it sends the first byte. */
const TIMEOUT_MS = 120_000;
/** Holds all that comes before the value. */
const FIRST_BYTES = 64 * 1024;

interface OpenedValue {
  entry: Entry;
  /** Its length, going by how the start compares with the length of the whole answer. */
  estimatedBytes: number;
  /** Leaving a loop over them ends the download. */
  chunks: Chunks;
}

const unreadable = (why: string) =>
  new AppError("value_unreadable", `${why} Reading it needs --database-url.`, 502);

/** A plain read. With `deserialize`, Airflow would turn tuples and datetimes into text. */
async function respond(calls: Calls, address: Address, streamed: "start" | "whole"): Promise<Response> {
  const { taskId, mapIndex, key, region } = address;
  const cannotAddress = unreadable("This Airflow's API cannot address this key.");
  if (!(await calls.mayRead("xcoms", address.dagId))) throw xcomGone();
  const takesJson = (await calls.since("2.10")) && !(await calls.since("3"));
  const response = await calls
    .open({
      path: [...tasksPath(address), taskId, "xcomEntries", key],
      query: {
        ...(region ? regionQuery(region) : { map_index: mapIndex }),
        stringify: takesJson ? "false" : null,
      },
      needs: NEEDS_XCOMS,
      timeoutMs: TIMEOUT_MS,
      streamed,
    })
    .catch((error) => {
      if (isOwnFailure(error)) throw unreadable("Airflow's API fails on this value.");
      throw isAppError(error) && error.code === "bad_name" ? cannotAddress : error;
    });
  if (response) return response;
  throw key.includes("/") && (await findEntry(calls, address)) ? cannotAddress : xcomGone();
}

async function* bodyOf(response: Response): Chunks {
  try {
    yield* (response.body as Chunks | null) ?? [];
  } catch (error) {
    throw transportError(error, response.url);
  }
}

async function openValue(calls: Calls, address: Address, streamed: "start" | "whole"): Promise<OpenedValue> {
  const response = await respond(calls, address, streamed);
  const { head, chunks } = await peek(bodyOf(response), FIRST_BYTES);
  const offset = valueOffset(head) ?? 0;
  const { data: entry } = entryIn(address).safeParse(
    parseJsonText(`${head.toString("utf8", 0, offset)}null}`),
  );
  if (!entry) {
    await chunks[Symbol.asyncIterator]().return?.();
    throw notTheApi(response.url);
  }
  async function* value(): Chunks {
    const cutter = new ValueCutter();
    let skip = offset;
    for await (const chunk of chunks) {
      yield cutter.push(chunk.subarray(skip));
      skip = Math.max(0, skip - chunk.length);
    }
    if (!cutter.hasEnded) throw notTheApi(response.url);
  }
  const sent = Math.max(Number(response.headers.get("content-length")), head.length) - offset;
  const share = new ValueCutter().push(head.subarray(offset)).length / (head.length - offset);
  return { entry, estimatedBytes: Math.round(sent * share), chunks: value() };
}

export async function* streamValue(calls: Calls, id: string): Chunks {
  yield* (await calls.inTurn(openValue, calls, decodeId(id), "whole")).chunks;
}

export interface ValueStart {
  entry: Entry;
  /** All of it, or with a `tail` its start. Absent where only a far end would tell its type. */
  stored?: StoredValue;
  bytes: number;
  bytesEstimated: boolean;
}

/** Reads on until `enough` bytes have come, or `furthest` for an envelope whose class is named at its end. */
export function readStart(
  calls: Calls,
  address: Address,
  enough: number,
  furthest = enough,
): Promise<ValueStart> {
  return calls.inTurn(async () => {
    const { entry, estimatedBytes, chunks } = await openValue(calls, address, "start");
    const { head, chunks: all } = await peek(chunks, CLASS_LAST.length);
    const needsEnd = head.toString() === CLASS_LAST;
    const limit = needsEnd ? furthest : enough;
    const bytes = await collect(take(all, limit + 1));
    if (bytes.length <= limit)
      return { entry, stored: { bytes }, bytes: bytes.length, bytesEstimated: false };
    const stored = needsEnd ? undefined : { bytes, tail: new Uint8Array() };
    return { entry, stored, bytes: Math.max(estimatedBytes, bytes.length), bytesEstimated: true };
  });
}
