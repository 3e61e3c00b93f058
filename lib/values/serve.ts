import { AppError } from "../errors";
import { isPickle, type StoredValue } from "./decode";
import { JOBS, type Masking, type ValueText } from "./jobs";
import { VIEW_LIMIT } from "./limits";
import { runJob } from "./run-job";
import { MASK, Secrets } from "./secrets";
import { type Chunks, capped, chunksOf, collect, maskChunks, type Peeked, peek, take } from "./stream";
import { INLINE_BYTES, needsDecoding } from "./whole";

/** Starts reading a value's stored bytes. It may be called more than once. */
export type OpenValue = () => Chunks;

const TAIL_BYTES = 256;
const ENVELOPE_WITH_CLASS_LAST = '{"__data__"';

const hiddenWhole = (masking: Masking) =>
  masking && new Secrets(masking.sensitiveNames).isSensitive(masking.key);
const onlyMask = () => chunksOf(Buffer.from(JSON.stringify(MASK)));

/** A job may wait for its turn, so it reads the value afresh rather than hold a connection meanwhile. */
async function loader(start: Peeked, open: OpenValue): Promise<() => Promise<StoredValue>> {
  await start.close();
  return async () => ({ bytes: start.whole ? start.head : await collect(capped(open(), VIEW_LIMIT)) });
}

function maskedJson(chunks: Chunks, masking: Masking): Chunks {
  return masking ? maskChunks(chunks, new Secrets(masking.sensitiveNames)) : chunks;
}

async function lastBytes(chunks: Chunks): Promise<Uint8Array> {
  let tail: Uint8Array = new Uint8Array();
  for await (const chunk of chunks)
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  return tail;
}

/** The decoded value as text, cut at `TEXT_LIMIT`. Of long JSON only the start is decoded. */
export async function valueText(open: OpenValue, masking: Masking): Promise<ValueText> {
  if (hiddenWhole(masking)) return { text: JSON.stringify(MASK), truncated: false };
  const start = await peek(open(), INLINE_BYTES);
  if (needsDecoding(start.head)) return runJob("text", await loader(start, open), masking);
  if (start.whole) return JOBS.text({ bytes: start.head }, masking);
  const classLast = start.head.indexOf(ENVELOPE_WITH_CLASS_LAST) === 0;
  const tail = classLast ? await lastBytes(take(start.chunks, VIEW_LIMIT)) : new Uint8Array();
  await start.close();
  return JOBS.text({ bytes: start.head, tail }, masking);
}

export interface ValueContent {
  /** `json` is the stored text, masked as it streams, for the browser to parse. `tree` is a `Decoded`. */
  format: "json" | "tree";
  chunks: Chunks;
}

/** What the viewer loads. JSON stops just past `VIEW_LIMIT`, which tells the viewer that there is more. */
export async function valueContent(
  open: OpenValue,
  masking: Masking,
  decode: boolean,
): Promise<ValueContent> {
  if (hiddenWhole(masking)) return { format: "json", chunks: onlyMask() };
  const start = await peek(open(), INLINE_BYTES);
  if (decode || needsDecoding(start.head)) {
    return { format: "tree", chunks: chunksOf(await runJob("tree", await loader(start, open), masking)) };
  }
  return { format: "json", chunks: take(maskedJson(start.chunks, masking), VIEW_LIMIT + 1) };
}

export interface ValueDownload {
  extension: "json" | "masked.json" | "pickle";
  chunks: Chunks;
}

/** The stored bytes. A pickle or DataFrame with something to hide comes as masked JSON instead. */
export async function valueDownload(open: OpenValue, masking: Masking): Promise<ValueDownload> {
  if (hiddenWhole(masking)) return { extension: "masked.json", chunks: onlyMask() };
  const start = await peek(open(), INLINE_BYTES);
  const extension = isPickle(start.head) ? "pickle" : "json";
  if (!masking || !needsDecoding(start.head)) return { extension, chunks: maskedJson(start.chunks, masking) };

  const load = await loader(start, open);
  let bytes: Uint8Array = new Uint8Array();
  const keep = async () => ({ bytes } = await load());
  const checked = await runJob("json", keep, masking).catch((error: AppError) => {
    if (error.status !== 413 && error.status !== 422) throw error;
    return null;
  });
  if (checked && !checked.problem) {
    if (!checked.masked) return { extension, chunks: chunksOf(bytes) };
    return { extension: "masked.json", chunks: chunksOf(Buffer.from(checked.text)) };
  }
  if (extension === "json") return { extension: "masked.json", chunks: maskedJson(open(), masking) };
  const message =
    "This pickle cannot be decoded, so its secrets cannot be masked. Reveal it to get it as stored.";
  throw new AppError("cannot_mask", message, 422);
}
