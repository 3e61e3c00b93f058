import { setImmediate } from "node:timers/promises";
import { JsonMasker } from "./mask-text";
import type { Secrets } from "./secrets";
import type { Chunks } from "./stream";

/** Small enough that masking one takes about a millisecond. */
const SLICE = 64 * 1024;

/** Masks JSON text in slices, letting other requests run between them. */
export async function* maskChunks(chunks: Chunks, secrets: Secrets): Chunks {
  const masker = new JsonMasker(secrets);
  const decoder = new TextDecoder();
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE) {
      yield Buffer.from(masker.push(decoder.decode(chunk.subarray(at, at + SLICE), { stream: true }), false));
      await setImmediate();
    }
  }
  yield Buffer.from(masker.push(decoder.decode(), true));
}
