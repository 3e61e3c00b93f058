import type { LogBytes } from "@/lib/airflow/control";
import type { LogLine } from "@/lib/logs/models";
import { withoutMasks } from "@/lib/secrets/mask";
import { stripAnsi } from "@/lib/text/text";
import { pause } from "@/lib/work/pause";
import { blocksAfter, recordStart } from "./blocks";
import type { LogMatches } from "./models";
import { clockOf, LEVEL_LABELS, onScreen, visibleText } from "./text";
import { type Reading, SCAN_BLOCK_BYTES, SCAN_BUDGET_MS, shownRecords } from "./window";

const MAX_MATCHES = 1000;

/** Finds the records that show `text`, in any case, from one offset on. What is masked is not found. */
export async function searchLog(
  log: LogBytes,
  text: string,
  from: number,
  reading: Reading,
  zone = "UTC",
): Promise<LogMatches> {
  const pattern = new RegExp(RegExp.escape(text), "i");
  const hasTime = /\d/.test(text);
  const isMatch = (record: LogLine) => {
    if (record.offset < from) return false;
    const line = onScreen(record);
    const said = line.masked ? withoutMasks(visibleText(line)) : visibleText(line);
    const { time, level } = line;
    // As a row shows it, and as a copy spells it.
    const heads = [
      `${time && hasTime ? clockOf(time, zone) : ""} ${level ? LEVEL_LABELS[level] : ""}`,
      `${time ?? ""} ${level ?? ""}`,
    ];
    return pattern.test(said) || heads.some((head) => head !== " " && pattern.test(`${head.trim()} ${said}`));
  };
  const mayMatch = blockTest(text);
  const deadline = Date.now() + SCAN_BUDGET_MS;
  const matches: number[] = [];
  const start = from >= log.size ? log.size : await recordStart(log, from);
  for await (const block of blocksAfter(log, start, SCAN_BLOCK_BYTES)) {
    await pause(reading.signal);
    for (const line of mayMatch(block.bytes) ? await shownRecords(log, block, reading, isMatch) : []) {
      if (!isMatch(line)) continue;
      if (matches.length === MAX_MATCHES) return { matches, next: line.offset, size: log.size };
      matches.push(line.offset);
    }
    if (Date.now() > deadline && block.end > from && block.end < log.size) {
      return { matches, next: block.end, size: log.size };
    }
  }
  return { matches, next: null, size: log.size };
}

/** A time may be shown in another zone and spelling than the file has. */
const PART_OF_TIME = /^(\d{1,2}(\.\d*)?Z?|[\d-]*-[\d-]*(T\d*)?)$/i;

/** Rules blocks out unparsed. It looks only for the parts of `text` that JSON writes as they are shown. */
function blockTest(text: string): (bytes: Buffer) => boolean {
  const pieces = text
    .split(/["\\/=,:\s]/)
    .filter((piece) => !PART_OF_TIME.test(piece))
    .map((piece) => new RegExp(RegExp.escape(piece), "i"));
  return (bytes) => {
    const raw = stripAnsi(bytes.toString().replaceAll("\\u001b[", "\x1b["));
    return (
      pieces.every((piece) => piece.test(raw)) || /\\u|"error_detail"|"(exception|fatal|warn)"/.test(raw)
    );
  };
}
