import type { Loadable } from "@/lib/decoding/whole";
import { INLINE_BYTES } from "@/lib/decoding/whole";
import { isAppError } from "@/lib/errors";
import type { Found, Source } from "@/lib/source";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { capped, collect, take, tooLarge } from "@/lib/values/stream";

/** The whole stored value of a listed row, up to the size that can be decoded. A large one is not loaded yet. */
export async function wholeValue(
  source: Source,
  { row, whole }: Pick<Found, "row" | "whole">,
): Promise<Loadable> {
  if (row.bytes > VIEW_LIMIT) throw tooLarge(VIEW_LIMIT);
  const load = () => capped(source.value(row.id), VIEW_LIMIT);
  return whole ?? (row.bytesEstimated || row.bytes > 2 * INLINE_BYTES ? load : collect(load()));
}

/** Whether a failure is one value's own, and leaves the other rows good. */
export const spoilsOneValue = (error: unknown) =>
  isAppError(error) &&
  ["value_too_large", "value_too_costly", "value_changed", "value_unreadable", "not_found"].includes(
    error.code,
  );

export const valueStart = (source: Source, id: string, length: number) =>
  collect(take(source.value(id, length), length));
