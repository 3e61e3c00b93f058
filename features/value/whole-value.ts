import type { FoundRow } from "@/db/xcoms/rows";
import { streamStoredValue } from "@/db/xcoms/value";
import { isAppError } from "@/lib/errors";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { capped, collect, tooLarge } from "@/lib/values/stream";

/** The whole stored value of a listed row, up to the size that can be decoded. */
export async function wholeValue({ row, whole }: FoundRow, signal?: AbortSignal): Promise<Uint8Array> {
  if (row.bytes > VIEW_LIMIT) throw tooLarge(VIEW_LIMIT);
  return whole ?? collect(capped(streamStoredValue(row.id, signal), VIEW_LIMIT));
}

/** Whether a failure is one value's own, and leaves the other rows good. */
export const spoilsOneValue = (error: unknown) =>
  isAppError(error) &&
  ["value_too_large", "value_too_costly", "value_changed", "not_found"].includes(error.code);
