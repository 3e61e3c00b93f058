import type { Chunks } from "../values/stream";
import { pause } from "../work/pause";
import type { Masker } from "./masker";
import { jsonMasker } from "./text";

/** Small enough that masking one takes about a millisecond. */
const SLICE = 64 * 1024;

/** Masks JSON text in slices, letting other requests run between them. */
export async function* maskChunks(chunks: Chunks, masker: Masker): Chunks {
  const json = jsonMasker(masker);
  const decoder = new TextDecoder();
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE) {
      yield Buffer.from(json.push(decoder.decode(chunk.subarray(at, at + SLICE), { stream: true }), false));
      await pause();
    }
  }
  yield Buffer.from(json.push(decoder.decode(), true));
}
