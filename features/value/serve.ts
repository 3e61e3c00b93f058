import type { JsonPart } from "@/lib/decoding/jobs";
import { JOBS, type Masking, type ValueText } from "@/lib/decoding/jobs";
import { runJob } from "@/lib/decoding/run-job";
import { INLINE_PICKLE_BYTES, summarizeValue } from "@/lib/decoding/summary";
import { INLINE_BYTES, needsDecoding } from "@/lib/decoding/whole";
import { AppError } from "@/lib/errors";
import { MASK } from "@/lib/secrets/mask";
import { Masker } from "@/lib/secrets/masker";
import { maskChunks } from "@/lib/secrets/stream";
import { CLASS_LAST, isPickle } from "@/lib/values/decode";
import { quote } from "@/lib/values/display";
import { CUT_MARK, TAIL_BYTES, VIEW_LIMIT } from "@/lib/values/limits";
import type { Peeked } from "@/lib/values/stream";
import { type Chunks, capped, chunksOf, collect, peek, take } from "@/lib/values/stream";

/** Starts reading a value's stored bytes. A source may stop once it has given `atMost`. */
export type OpenValue = (atMost?: number) => Chunks;

/** Whether the XCom's own key makes a secret of all of it, judging by its start. */
async function hiddenWhole(open: OpenValue, masking: Masking): Promise<boolean> {
  if (!masking || !new Masker(masking.sensitiveNames).names.secrecyOf(masking.key)) return false;
  const bytes = await collect(take(open(INLINE_PICKLE_BYTES), INLINE_PICKLE_BYTES));
  const tail = bytes.length < INLINE_PICKLE_BYTES ? undefined : new Uint8Array();
  return summarizeValue({ bytes, tail }, masking.key, masking.sensitiveNames).preview === quote(MASK);
}

const onlyMask = () => chunksOf(Buffer.from(JSON.stringify(MASK)));

/** One that the start holds whole is in hand. Of another, the rest is read when its turn comes. */
const toDecode = ({ head, chunks }: Peeked) =>
  head.length < INLINE_BYTES ? { bytes: head } : () => capped(chunks, VIEW_LIMIT);

const isPastLimit = ({ code }: AppError) => code === "value_too_large" || code === "value_too_costly";

function maskedJson(chunks: Chunks, masking: Masking): Chunks {
  return masking ? maskChunks(chunks, new Masker(masking.sensitiveNames)) : chunks;
}

async function lastBytes(chunks: Chunks): Promise<Uint8Array> {
  let tail: Uint8Array = new Uint8Array();
  for await (const chunk of chunks)
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  return tail;
}

/** The decoded value as text, cut at `TEXT_LIMIT`. Of long JSON only the start is decoded. */
export async function valueText(open: OpenValue, masking: Masking, signal?: AbortSignal): Promise<ValueText> {
  if (await hiddenWhole(open, masking)) return { text: JSON.stringify(MASK), truncated: false };
  const head = await collect(take(open(INLINE_BYTES + 1), INLINE_BYTES + 1));
  const whole = head.length <= INLINE_BYTES;
  const rest = () => open(VIEW_LIMIT + 1);
  if (needsDecoding(head)) {
    return runJob(signal, "text", toDecode({ head, chunks: rest() }), masking).catch((error: AppError) => {
      if (!isPastLimit(error)) throw error;
      return JOBS.text({ bytes: head, tail: new Uint8Array() }, masking);
    });
  }
  if (whole) return JOBS.text({ bytes: head }, masking);
  const classLast = head.indexOf(CLASS_LAST) === 0;
  const tail = classLast ? await lastBytes(take(rest(), VIEW_LIMIT)) : new Uint8Array();
  return JOBS.text({ bytes: head, tail }, masking);
}

export interface ValueContent {
  /** `json` is the stored text, masked as it streams, for the browser to parse. `tree` is a `Decoded`. */
  format: "json" | "tree";
  chunks: Chunks;
}

async function* untilLimit(chunks: Chunks, masking: Masking): Chunks {
  try {
    yield* maskedJson(capped(chunks, VIEW_LIMIT), masking);
  } catch (error) {
    if (!isPastLimit(error as AppError)) throw error;
    yield Buffer.from(CUT_MARK);
  }
}

/** What the viewer loads. A compressed size can hide a value past the limit, so JSON may end in `CUT_MARK`. */
export async function valueContent(
  open: OpenValue,
  masking: Masking,
  decode: boolean,
  signal?: AbortSignal,
): Promise<ValueContent> {
  if (await hiddenWhole(open, masking)) return { format: "json", chunks: onlyMask() };
  const start = await peek(open(VIEW_LIMIT + 1), INLINE_BYTES);
  if (decode || needsDecoding(start.head)) {
    return { format: "tree", chunks: chunksOf(await runJob(signal, "tree", toDecode(start), masking)) };
  }
  return { format: "json", chunks: untilLimit(start.chunks, masking) };
}

export interface ValueDownload {
  extension: "json" | "masked.json" | "pickle";
  chunks: Chunks;
}

/** The stored bytes. A pickle or DataFrame with something to hide comes as masked JSON instead. */
export async function valueDownload(
  open: OpenValue,
  masking: Masking,
  signal?: AbortSignal,
): Promise<ValueDownload> {
  if (await hiddenWhole(open, masking)) return { extension: "masked.json", chunks: onlyMask() };
  const start = await peek(open(), INLINE_BYTES);
  const extension = isPickle(start.head) ? "pickle" : "json";
  if (!masking || !needsDecoding(start.head)) return { extension, chunks: maskedJson(start.chunks, masking) };

  // The very bytes that were checked are sent, since the value may change meanwhile.
  const read: Uint8Array[] = [];
  async function* kept(): Chunks {
    for await (const chunk of start.chunks) {
      read.push(chunk);
      yield chunk;
    }
  }
  const checked = await runJob(signal, "json", toDecode({ head: start.head, chunks: kept() }), masking).catch(
    (error: AppError) => {
      if (!isPastLimit(error)) throw error;
      return null;
    },
  );
  if (checked?.complete) {
    if (!checked.masked)
      return { extension, chunks: read.length > 0 ? chunksOf(...read) : chunksOf(start.head) };
    return { extension: "masked.json", chunks: chunksOf(Buffer.from(checked.text)) };
  }
  if (extension === "json") return { extension: "masked.json", chunks: maskedJson(open(), masking) };
  const message =
    "This pickle cannot be decoded, so its secrets cannot be masked. Reveal it to get it as stored.";
  throw new AppError("cannot_mask", message, 422);
}

/** Decoded, so without Airflow's envelopes. JSON that is too large for that comes as it is stored. */
export async function valueJson(
  open: OpenValue,
  masking: Masking,
  part: JsonPart,
  signal?: AbortSignal,
): Promise<Chunks> {
  const start = await peek(open(VIEW_LIMIT + 1), INLINE_BYTES + 1);
  const isLight = start.head.length <= INLINE_BYTES && !needsDecoding(start.head);
  const decoding = isLight
    ? JOBS.json({ bytes: start.head }, masking, part)
    : runJob(signal, "json", toDecode(start), masking, part);
  const json = await decoding.catch((error: AppError) =>
    isPastLimit(error) && !part.path && !isPickle(start.head) ? undefined : Promise.reject(error),
  );
  if (json && !json.complete)
    throw new AppError(
      "value_unreadable",
      "This value is damaged, or cannot be decoded whole. Download it as stored.",
      422,
    );
  return json ? chunksOf(Buffer.from(json.text)) : (await valueDownload(open, masking, signal)).chunks;
}
