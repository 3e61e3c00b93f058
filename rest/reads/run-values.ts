import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { AppError, isAppError } from "@/lib/errors";
import { inGroups } from "@/lib/groups";
import type { Source } from "@/lib/source";
import { CALLS_AT_ONCE } from "../http";
import type { Calls } from "./calls";
import type { Entry } from "./entries";
import { encodeId, entriesOrSample } from "./entries";
import { describe } from "./rows";
import { readStart } from "./value";

/** Each is a call, and a log waits for them all. */
const MAX_VALUES = 300;
const FIRST_BYTES = 2 ** 20;

async function startOf(calls: Calls, entry: Entry, whole?: Uint8Array): Promise<Uint8Array | undefined> {
  if (whole) return whole;
  return readStart(calls, entry, FIRST_BYTES).then(
    ({ stored }) => stored?.bytes,
    (error) =>
      isAppError(error) && ["not_found", "value_unreadable"].includes(error.code)
        ? undefined
        : Promise.reject(error),
  );
}

export async function* unseenValues(
  calls: Calls,
  run: RunRef,
  seen: Set<string>,
): ReturnType<Source["unseenValues"]> {
  const { entries, left } = await entriesOrSample(calls, run, {}, MAX_VALUES);
  if (left === "unsampled") {
    const message = `This run has over ${MAX_VALUES} XComs, too many to read through the API for their secrets. Reveal to read on, or use --database-url.`;
    throw new AppError("cannot_mask", message, 422);
  }
  const markOf = (entry: Entry) => `${encodeId(entry)} ${entry.timestamp}`;
  for (const group of inGroups(
    entries.filter((entry) => !seen.has(markOf(entry))),
    4 * CALLS_AT_ONCE,
  )) {
    const known = await describe(calls, group, true);
    const starts = await Promise.all(group.map((entry, at) => startOf(calls, entry, known[at]?.whole)));
    for (const [at, entry] of group.entries()) {
      const bytes = starts[at];
      if (bytes)
        yield { key: entry.key, bytes, standsForOthers: left !== "none" && entry.mapIndex !== UNMAPPED };
      seen.add(markOf(entry));
    }
  }
}
