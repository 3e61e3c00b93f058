import { isPickle } from "../values/decode";
import { PARQUET_HEX } from "../values/envelopes";
import { JOBS } from "./jobs";
import { runJob } from "./run-job";
import { INLINE_PICKLE_BYTES, type Tested, testValue, type ValueTest } from "./summary";

/** Decoding up to this much takes a few milliseconds, which the server's own thread can spare. */
export const INLINE_BYTES = 256 * 1024;

/** Pickles and Parquet cannot be masked as text, and their size says little about their cost. */
export function needsDecoding(bytes: Uint8Array): boolean {
  return (
    isPickle(bytes) || Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(`"${PARQUET_HEX}`)
  );
}

const isPlainAndSmall = (bytes: Uint8Array) => bytes.length <= INLINE_BYTES && !needsDecoding(bytes);

/**
 * A whole value as one line of valid, masked JSON with every digit, for export. A damaged one becomes a string.
 * Throws `AppError` for a value too costly to decode.
 */
export async function valueAsJson(
  bytes: Uint8Array,
  key: string,
  sensitiveNames: readonly string[],
): Promise<string> {
  const masking = { key, sensitiveNames };
  const inline = isPlainAndSmall(bytes);
  return (await (inline ? JOBS.json({ bytes }, masking) : runJob("json", () => ({ bytes }), masking))).text;
}

/** `testValue` that also sees a DataFrame's cells, and holds up no other request. */
export async function testWholeValue(
  bytes: Uint8Array,
  key: string,
  test: ValueTest,
  sensitiveNames: readonly string[],
): Promise<Tested> {
  const inline = isPickle(bytes) ? bytes.length <= INLINE_PICKLE_BYTES : isPlainAndSmall(bytes);
  if (inline) return testValue({ bytes }, key, test, sensitiveNames);
  return runJob("test", () => ({ bytes }), { key, sensitiveNames }, test);
}
