/** Listed XComs become rows here, at one call for each value that has not been read since it was pushed. */

import { LRUCache } from "lru-cache";
import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { TaskState, XcomRow } from "@/lib/airflow/models";
import { lacksValue, PENDING, UNMAPPED, UNREAD } from "@/lib/airflow/xcom";
import { summarizeValue } from "@/lib/decoding/summary";
import { isAppError } from "@/lib/errors";
import { groupsOf, inGroups } from "@/lib/groups";
import type { Described } from "@/lib/source";
import { xcomGone } from "@/lib/source";
import { textOf } from "@/lib/values/decode";
import { HEAD_BYTES, TAIL_BYTES, WHOLE_VALUE_BYTES } from "@/lib/values/limits";
import type { AirflowClient } from "../client";
import { type Calls, PAGE_SIZE } from "./calls";
import type { Address, Entry } from "./entries";
import { decodeId, encodeId, findEntry } from "./entries";
import { instancesOf } from "./instances";
import type { ValueStart } from "./value";
import { readStart } from "./value";

const READ_BYTES = { enough: 64 * 1024, furthest: 2 ** 20 };
const KEPT = { bytes: 32 * 2 ** 20, ms: 30 * 60_000, bytesPerRow: 2048 };
/** How Airflow 2 prints a value that has a class, such as `decimal.Decimal@version=1(1.10)`. */
const PRINTED_CLASS = /[\w.]@version=\d+\(/;
/** And a tuple or a set, which a string may look like too: `(1,2)`. */
const PRINTED_SEQUENCE = /"(\(|\{(?!\\"))(?:[^"\\]|\\.)*[)}]"/;

const kept = new LRUCache<string, Described>({
  maxSize: KEPT.bytes,
  ttl: KEPT.ms,
  sizeCalculation: ({ whole }) => KEPT.bytesPerRow + (whole?.length ?? 0),
});

/** Pushing again, and editing, change the timestamp. */
const keyOf = (calls: Calls, entry: Entry) => `${calls.client.id} ${encodeId(entry)} ${entry.timestamp}`;

/** Of these releases, the API changes a value and leaves its timestamp. */
const editsUnseen = async (calls: Calls) => (await calls.since("3")) && !(await calls.since("3.2.2"));

function pendingRow(entry: Entry): XcomRow {
  const { dagId, runId, taskId, mapIndex, key, timestamp, logicalDate, region } = entry;
  return {
    id: encodeId(entry),
    ...{ dagId, runId, taskId, mapIndex, key, timestamp, logicalDate },
    mapName: null,
    iteration: mapIndex === UNMAPPED && region && region.index > 0 ? region.index : null,
    attemptId: null,
    ...PENDING,
    bytes: 0,
    bytesEstimated: true,
    internal: isInternalKey(entry.key),
    earlierTry: null,
  };
}

/** With pickling on, Airflow 2 sends `str()` of every value. Anything but a string proves that it is off. */
const sendsJson = new WeakSet<AirflowClient>();

async function textLabel(calls: Calls, { stored }: ValueStart): Promise<Pick<XcomRow, "asText">> {
  if (await calls.since("3")) return {};
  const text = textOf(stored?.bytes ?? new Uint8Array());
  if (!/^("|null)/.test(text)) sendsJson.add(calls.client);
  if (text === "null") return {};
  if (PRINTED_CLASS.test(text) || !(await calls.since("2.10"))) return { asText: "yes" };
  return !stored || stored.tail || PRINTED_SEQUENCE.test(text) ? { asText: "maybe" } : {};
}

async function withValue(calls: Calls, wanted: Address | Entry): Promise<Described | undefined> {
  try {
    const start = await readStart(calls, wanted, READ_BYTES.enough, READ_BYTES.furthest);
    const { entry, stored, bytes, bytesEstimated } = start;
    const whole =
      stored && !stored.tail && bytes <= WHOLE_VALUE_BYTES ? new Uint8Array(stored.bytes) : undefined;
    const shown =
      stored &&
      (whole
        ? stored
        : {
            bytes: stored.bytes.subarray(0, HEAD_BYTES),
            tail: stored.tail ?? stored.bytes.subarray(-TAIL_BYTES),
          });
    const summary = shown ? summarizeValue(shown, entry.key, calls.sensitiveNames) : UNREAD;
    return {
      whole,
      row: { ...pendingRow(entry), ...summary, bytes, bytesEstimated, ...(await textLabel(calls, start)) },
    };
  } catch (error) {
    if (!isAppError(error) || !["not_found", "value_unreadable"].includes(error.code)) throw error;
    const entry =
      error.code === "not_found"
        ? undefined
        : "timestamp" in wanted
          ? wanted
          : await findEntry(calls, wanted);
    return entry && { row: { ...pendingRow(entry), type: UNREAD.type, preview: error.message } };
  }
}

/** Only a task instance knows its iteration and the name of its map index. One call serves a page of a task's. */
export async function instanceFinder(calls: Calls, addresses: Address[]) {
  const hasNames = await calls.since("2.9");
  const taskOf = ({ dagId, runId, taskId }: Address) => JSON.stringify([dagId, runId, taskId]);
  const byTask = groupsOf(
    addresses.filter(({ region, mapIndex }) => region || (hasNames && mapIndex !== UNMAPPED)),
    taskOf,
  );
  const slotOf = (address: Address) => encodeId({ ...address, key: "" });
  const found = new Map<string, TaskState>();
  const pages = [...byTask.values()].flatMap((own) =>
    inGroups([...new Set(own.map(({ mapIndex }) => mapIndex))], PAGE_SIZE).map(async (group) => {
      const task = own[0] as Address;

      for (const { task: state, region } of await instancesOf(calls, task, task.taskId, group))
        found.set(slotOf({ ...task, mapIndex: state.mapIndex, region }), state);
    }),
  );
  await Promise.all(pages);
  return (address: Address) => found.get(slotOf(address));
}

async function read(calls: Calls, wanted: (Address | Entry)[]): Promise<(Described | undefined)[]> {
  const [instanceOf, mayKeep, ...found] = await Promise.all([
    instanceFinder(calls, wanted),
    editsUnseen(calls).then((unseen) => !unseen),
    ...wanted.map((one) => withValue(calls, one)),
  ]);
  return wanted.map((address, at) => {
    const [described, task] = [found[at], instanceOf(address)];
    if (!described) return undefined;
    const { row } = described;
    if (task)
      Object.assign(row, {
        mapName: task.mapName,
        iteration: task.iteration,
        attemptId: task.iteration === null ? null : task.attemptId,
      });
    // An index is named when its task ends, and a failure to read may pass.
    const isSettled = (!task || task.endDate !== null) && !lacksValue(row);
    if (mayKeep && isSettled) kept.set(keyOf(calls, { ...address, ...row }), described);
    return described;
  });
}

async function labelled(calls: Calls, found: (Described | undefined)[]) {
  if (sendsJson.has(calls.client) || (await calls.since("3"))) return found;
  return found.map((one): typeof one =>
    one?.row.type === "str" ? { ...one, row: { asText: "maybe", ...one.row } } : one,
  );
}

/** In their order, with a gap for each that has gone since it was listed. `lazily` reads no value. */
export async function describe(
  calls: Calls,
  entries: Entry[],
  lazily = false,
): Promise<(Described | undefined)[]> {
  const known = entries.map((entry) => kept.get(keyOf(calls, entry)));
  const missing = entries.filter((_, at) => !known[at]);
  const fresh = lazily ? missing.map((entry) => ({ row: pendingRow(entry) })) : await read(calls, missing);
  let next = 0;
  return labelled(
    calls,
    known.map((one) => one ?? fresh[next++]),
  );
}

export async function rowsOf(calls: Calls, entries: Entry[]): Promise<XcomRow[]> {
  return (await describe(calls, entries)).flatMap((one) => one?.row ?? []);
}

export async function readByIds(calls: Calls, ids: string[]): Promise<Described[]> {
  return (await labelled(calls, await read(calls, ids.map(decodeId)))).flatMap((one) => one ?? []);
}

export async function rowById(calls: Calls, id: string): Promise<XcomRow> {
  const entry = await findEntry(calls, decodeId(id));
  const [row] = entry ? await rowsOf(calls, [entry]) : [];
  if (!row) throw xcomGone();
  return row;
}
