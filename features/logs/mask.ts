import { isAscii } from "node:buffer";
import type { LogBytes } from "@/lib/airflow/control";
import type { LogLine } from "@/lib/logs/models";
import { NEWLINE, parseRecords } from "@/lib/logs/parse";
import { type Masker, replaced } from "@/lib/secrets/masker";
import { decoded, hintsAtSecret, maskText, secretSpans } from "@/lib/secrets/text";
import { stripAnsi } from "@/lib/text/text";
import { pause } from "@/lib/work/pause";
import type { Block } from "./blocks";

/** How much of the log on each side of a block is read with it. */
const CONTEXT_BYTES = 32 * 2 ** 10;

/** The longest that a known secret can be. */
const SEAM_BYTES = 4096;
const SLICE_BYTES = 96 * 2 ** 10;

/** What is read with a block on each side, and so many of its own bytes there. */
const around = (log: LogBytes, { start, end }: Block, own = 0) =>
  Promise.all([
    log.read(Math.max(0, start - CONTEXT_BYTES), start + own),
    log.read(Math.max(0, end - own), end + CONTEXT_BYTES),
  ]);

const textOf = (bytes: Buffer) =>
  parseRecords(bytes)
    .map(({ message }) => stripAnsi(message))
    .join("\n");

/**
 * A block's records, masked as one text with those around them. A printed key or dict becomes a record for each
 * line, and a very long line becomes several pieces, so a secret and its name may be in different ones.
 */
export async function maskRecords(
  log: LogBytes,
  block: Block,
  records: LogLine[],
  masker: Masker,
  signal?: AbortSignal,
) {
  const [before, after] = await around(log, block);
  await pause(signal);
  const joint = (bytes: Buffer) => (bytes.at(-1) === NEWLINE ? "\n" : "");
  const messages = records.map(({ message }) => decoded(message, masker));
  const lead = textOf(before) + joint(before);
  const text = lead + messages.join("\n") + joint(block.bytes) + textOf(after);
  const spans = secretSpans(text, masker);

  let [next, first] = [lead.length, 0];
  return records.map((record, at): LogLine => {
    const [start, end] = [next, next + (messages[at]?.length ?? 0)];
    next = end + 1;
    while ((spans[first]?.end ?? Infinity) <= start) first++;
    let last = first;
    while ((spans[last]?.start ?? Infinity) < end) last++;
    const changed = last > first || messages[at] !== stripAnsi(record.message);
    const message = changed ? replaced(text, spans.slice(first, last), start, end) : record.message;
    const fields = record.fields && maskText(record.fields, masker);
    return changed || fields !== record.fields ? { ...record, message, fields, masked: true } : record;
  });
}

/** False only where masking a block would change nothing, which most can be told by without parsing them. */
export async function mayHoldSecret(
  log: LogBytes,
  block: Block,
  masker: Masker,
  signal?: AbortSignal,
): Promise<boolean> {
  for (const bytes of [block.bytes, ...(await around(log, block, SEAM_BYTES))]) {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      await pause(signal);
      const slice = bytes.subarray(at, at + SLICE_BYTES + SEAM_BYTES);
      if (hintsAtSecret(slice.toString(isAscii(slice) ? "latin1" : "utf8"), masker)) return true;
    }
  }
  return false;
}
