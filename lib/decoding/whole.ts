import { isPickle } from "../values/decode";
import { PARQUET_HEX } from "../values/envelopes";
import type { Chunks } from "../values/stream";
import { pause } from "../work/pause";
import { JOBS } from "./jobs";
import { runJob } from "./run-job";
import { INLINE_PICKLE_BYTES } from "./summary";
import type { Tested, ValueTest } from "./value-test";
import { testValue } from "./value-test";

/** Decoding up to this much takes a few milliseconds, which the server's own thread can spare. */
export const INLINE_BYTES = 256 * 1024;

/** Pickles and Parquet cannot be masked as text, and their size says little about their cost. */
export function needsDecoding(bytes: Uint8Array): boolean {
  return (
    isPickle(bytes) || Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(`"${PARQUET_HEX}`)
  );
}

/** A value in hand, or the way to load one that may be large. */
export type Loadable = Uint8Array | (() => Chunks);

const isPlainAndSmall = (bytes: Loadable): bytes is Uint8Array =>
  typeof bytes !== "function" && bytes.length <= INLINE_BYTES && !needsDecoding(bytes);
const stored = (bytes: Loadable) => (typeof bytes === "function" ? bytes : { bytes });

/**
 * A whole value as one line of valid, masked JSON with every digit, for export. A damaged one becomes a string.
 * Throws `AppError` for a value too costly to decode.
 */
export async function valueAsJson(
  bytes: Loadable,
  key: string,
  sensitiveNames: readonly string[],
  signal?: AbortSignal,
): Promise<string> {
  const masking = { key, sensitiveNames };
  await pause(signal);
  return (
    await (isPlainAndSmall(bytes)
      ? JOBS.json({ bytes }, masking)
      : runJob(signal, "json", stored(bytes), masking))
  ).text;
}

/** `testValue` that also sees a DataFrame's cells, and holds up no other request. */
export async function testWholeValue(
  bytes: Loadable,
  key: string,
  test: ValueTest,
  sensitiveNames: readonly string[],
  signal?: AbortSignal,
): Promise<Tested> {
  await pause(signal);
  const isLight =
    typeof bytes !== "function" &&
    (isPickle(bytes) ? bytes.length <= INLINE_PICKLE_BYTES : isPlainAndSmall(bytes));
  return isLight
    ? testValue({ bytes }, key, test, sensitiveNames)
    : runJob(signal, "test", stored(bytes), { key, sensitiveNames }, test);
}
