import type { Diff } from "../diff/models";
import { chunksOf } from "../values/stream";
import { diffStored, type KeyedValue } from "./diff";
import { runJob } from "./run-job";
import { needsDecoding } from "./whole";

const LIGHT_BYTES = 16 * 1024;

const isLight = (bytes: Uint8Array) => bytes.length <= LIGHT_BYTES && !needsDecoding(bytes);

/** The difference of two whole values, without holding up other requests. */
export function diffWhole(
  before: KeyedValue,
  after: KeyedValue,
  sensitiveNames: readonly string[],
  signal?: AbortSignal,
): Promise<Diff> {
  return isLight(before.bytes) && isLight(after.bytes)
    ? diffStored(before, before.key, after, sensitiveNames)
    : runJob(
        signal,
        "diff",
        after.bytes.length > before.bytes.length * 4 ? () => chunksOf(before.bytes) : before,
        before.key,
        after,
        sensitiveNames,
      );
}
