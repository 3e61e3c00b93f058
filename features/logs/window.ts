import type { LogBytes } from "@/lib/airflow/control";
import type { Level } from "@/lib/logs/levels";
import { LEVELS } from "@/lib/logs/levels";
import type { LogLine } from "@/lib/logs/models";
import { parseRecords } from "@/lib/logs/parse";
import type { Masker } from "@/lib/secrets/masker";
import { pause } from "@/lib/work/pause";
import { type Block, blocksAfter, blocksBefore, recordStart } from "./blocks";
import { maskRecords } from "./mask";
import type { LogWindow } from "./models";
import { onScreen, reaches } from "./text";

export const WINDOW_LINES = 300;
const WINDOW_CHARACTERS = 2 ** 20;
const BLOCK_BYTES = 32 * 2 ** 10;
export const SCAN_BLOCK_BYTES = 2 ** 20;
/** A filter or search answers with what it has by then, and says where it stopped. */
export const SCAN_BUDGET_MS = 1000;

export interface Reading {
  /** Leaves out records below this level. */
  level?: Level;
  /** Left out to reveal. */
  masker?: Masker;
  signal?: AbortSignal;
}

/** With none of these, the window is the last one. */
export interface Position {
  before?: number;
  after?: number;
  around?: number;
}

export async function readWindow(log: LogBytes, position: Position, reading: Reading): Promise<LogWindow> {
  const { before, after, around } = position;
  const offset = after ?? around ?? before ?? log.size;
  const exact = offset >= log.size || (after ?? around) === undefined;
  const pivot = exact ? Math.min(offset, log.size) : await recordStart(log, offset);
  const blockBytes = isSelective(reading.level) ? SCAN_BLOCK_BYTES : BLOCK_BYTES;
  const share = around === undefined ? WINDOW_LINES : WINDOW_LINES / 2;
  const window: LogWindow = { lines: [], start: pivot, end: pivot, resume: pivot, size: log.size };

  if (after === undefined) {
    const { lines, last } = await gather(log, blocksBefore(log, pivot, blockBytes), share, reading);
    const all = lines.reverse().flat();
    window.lines = all.slice(-share);
    window.start = (all.length > share ? window.lines[0]?.offset : last?.start) ?? pivot;
  }
  if (after !== undefined || around !== undefined) {
    const { lines, last } = await gather(log, blocksAfter(log, pivot, blockBytes), share, reading, offset);
    const all = lines.flat();
    const count = share + all.filter((line) => line.offset < offset).length;
    window.lines.push(...all.slice(0, count));
    window.end = all[count]?.offset ?? last?.end ?? pivot;
  }
  window.resume = window.end;
  if (window.end === log.size && log.size > 0) {
    window.resume = Math.max(await recordStart(log, log.size - 1), window.lines.at(-1)?.offset ?? 0);
  }
  // The caller already has the lines between the start of the record and the one it asked for.
  const first = after === undefined ? -1 : window.lines.findIndex((line) => line.offset === after);
  if (first > 0) Object.assign(window, { lines: window.lines.slice(first), start: after });
  return { ...window, lines: window.lines.map(onScreen) };
}

async function gather(
  log: LogBytes,
  blocks: AsyncGenerator<Block>,
  wanted: number,
  reading: Reading,
  from = 0,
) {
  const deadline = Date.now() + SCAN_BUDGET_MS;
  const lines: LogLine[][] = [];
  let last: Block | undefined;
  let count = 0;
  let characters = 0;
  for await (last of blocks) {
    const found = await shownRecords(log, last, reading);
    lines.push(found);
    for (const { offset, message, fields = "" } of found) {
      if (offset >= from) count += 1;
      characters += message.length + fields.length;
    }
    const full = count >= wanted || characters >= WINDOW_CHARACTERS || Date.now() > deadline;
    if (full && last.end > from) break;
  }
  return { lines, last };
}

/** A block's records as the reader gets them. `wanted` is asked before masking, which it spares most blocks. */
export async function shownRecords(
  log: LogBytes,
  block: Block,
  { level, masker, signal }: Reading,
  wanted: (line: LogLine) => boolean = () => true,
): Promise<LogLine[]> {
  await pause(signal);
  // Most blocks of a large log hold no warning, which can be told without parsing them.
  if (isSelective(level) && !/warn|error|exception|critical|fatal/i.test(block.bytes.toString("latin1")))
    return [];
  const records = parseRecords(block.bytes, block.start);
  const chosen = records.map((line) => reaches(line, level) && wanted(line));
  const shown =
    masker && chosen.includes(true) ? await maskRecords(log, block, records, masker, signal) : records;
  return shown.filter((_, at) => chosen[at]);
}

function isSelective(level: Level | undefined): boolean {
  return level !== undefined && LEVELS.indexOf(level) > LEVELS.indexOf("info");
}
