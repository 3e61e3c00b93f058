import type { LogBytes } from "@/lib/airflow/control";
import { NEWLINE, startsRecord } from "@/lib/logs/parse";

/** A longer line is read in pieces, as plain text. */
export const MAX_LINE_BYTES = 2 ** 20;
/** Continuation lines further than this from their first line stand alone. */
const MAX_RECORD_BYTES = 256 * 2 ** 10;
const FIRST_LOOK_BYTES = 4096;
const HEAD_BYTES = 48;

/** Whole records, and where they lie in the log. */
export interface Block {
  start: number;
  end: number;
  bytes: Buffer;
}

export async function* blocksAfter(log: LogBytes, from: number, blockBytes: number): AsyncGenerator<Block> {
  for (let start = from; start < log.size;) {
    const end = await boundaryAfter(log, start, blockBytes);
    yield { start, end, bytes: await log.read(start, end) };
    start = end;
  }
}

export async function* blocksBefore(log: LogBytes, from: number, blockBytes: number): AsyncGenerator<Block> {
  for (let end = from; end > 0;) {
    const start = await recordStart(log, Math.max(0, end - blockBytes));
    yield { start, end, bytes: await log.read(start, end) };
    end = start;
  }
}

/** The start of the record that holds this byte. Nothing is read below `floor`, which must start a record. */
export async function recordStart(log: LogBytes, offset: number, floor = 0): Promise<number> {
  const line = await lineStart(log, offset, floor);
  if (line === undefined) return characterStart(log, offset);
  for (const reach of [FIRST_LOOK_BYTES, MAX_RECORD_BYTES]) {
    const from = Math.max(floor, line - reach);
    const text = (await log.read(from, line + HEAD_BYTES)).toString("latin1");
    for (
      let at = line - from;
      at > 0 || from === floor;
      at = at < 2 ? 0 : text.lastIndexOf("\n", at - 2) + 1
    ) {
      if (startsRecord(text.slice(at, at + HEAD_BYTES))) return from + at;
      if (at === 0) return line;
    }
  }
  return line;
}

async function boundaryAfter(log: LogBytes, start: number, blockBytes: number): Promise<number> {
  for (let reach = blockBytes; start + reach < log.size; reach *= 2) {
    const boundary = await recordStart(log, start + reach, start);
    if (boundary > start) return boundary;
  }
  return log.size;
}

async function lineStart(log: LogBytes, offset: number, floor: number): Promise<number | undefined> {
  for (const reach of [FIRST_LOOK_BYTES, MAX_RECORD_BYTES, MAX_LINE_BYTES]) {
    const from = Math.max(floor, offset - reach);
    const newline = (await log.read(from, offset)).lastIndexOf(NEWLINE);
    if (newline >= 0 || from === floor) return from + newline + 1;
  }
  return undefined;
}

async function characterStart(log: LogBytes, offset: number): Promise<number> {
  const bytes = await log.read(offset - 3, offset + 1);
  const lead = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return lead < 0 ? offset : offset - 3 + lead;
}
