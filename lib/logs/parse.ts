import { isChatter } from "./chatter";
import type { Level } from "./levels";
import { LEVELS } from "./levels";
import type { LogLine } from "./models";
import { formatTraceback } from "./traceback";

export const NEWLINE = 0x0a;

const TIME = String.raw`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|[+-]\d\d:?\d\d)?`;
const WHOLE_TIME = new RegExp(`^${TIME}$`);
const RECORD_START = new RegExp(String.raw`^(\[${TIME}\]|\{"(timestamp|level|event|logger)")`);
/** Airflow 2's `[time] {file:line} LEVEL - message`. The format is a setting, so only the time is required. */
const TEXT_HEADER =
  /^\[(\d{4}-[\d:.,TZ +-]{10,40})\] ?(?:\{+([^{}]{0,200})\}+ )?(?:(DEBUG|INFO|WARNING|ERROR|CRITICAL)(?: -|:) ?)?/;
const GROUP_MARK = /^(?:::(group|endgroup)::|##\[(group|endgroup)\])/;
const LEVEL_ALIASES: Record<string, Level> = { warn: "warning", exception: "error", fatal: "critical" };
const NOT_FIELDS = ["timestamp", "level", "event", "logger", "chan", "filename", "lineno"];

/** Newer releases stamp these on every line of a task's log, always with `ti_id`. */
const TASK_STAMP = ["ti_id", "dag_id", "run_id", "task_id", "map_index", "try_number"];

/** Judged by a line's first bytes. */
export function startsRecord(head: string): boolean {
  return RECORD_START.test(head);
}

/** The records in `bytes`, which lie at `base` in the log. Both formats may be mixed. */
export function parseRecords(bytes: Buffer, base = 0): LogLine[] {
  const records: LogLine[] = [];
  let open: LogLine | undefined;
  for (let start = 0; start < bytes.length;) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    const text = bytes.toString("utf8", start, bytes[end - 1] === 0x0d ? end - 1 : end);
    const offset = base + start;
    start = end + 1;

    const structured = structuredRecord(text, offset);
    const headed = structured ? undefined : textRecord(text, offset);
    if (open && !structured && !headed && !startsRecord(text) && !GROUP_MARK.test(text)) {
      open.message += `\n${text}`;
      continue;
    }
    const record = markGroup(structured ?? headed ?? { offset, time: null, level: null, message: text });
    records.push(record);
    open = record.group ? undefined : headed;
  }
  return records;
}

/** An Airflow 3 line as an object. Any other JSON is something a task printed, and stays text. */
export function structuredEntry(text: string): Record<string, unknown> | undefined {
  if (!text.startsWith('{"')) return undefined;
  try {
    const entry = JSON.parse(text);
    return "event" in entry && ("timestamp" in entry || "level" in entry || Object.keys(entry).length === 1)
      ? entry
      : undefined;
  } catch {
    return undefined;
  }
}

function structuredRecord(text: string, offset: number): LogLine | undefined {
  const entry = structuredEntry(text);
  if (!entry) return undefined;
  const traceback = formatTraceback(entry.error_detail);
  const event = spell(entry.event);
  const record: LogLine = {
    offset,
    // Airflow 3.0 leaves out the zone, but always writes UTC.
    time: normalTime(spell(entry.timestamp), "Z"),
    level: toLevel(spell(entry.level)),
    message: traceback ? `${event}\n${traceback}` : event,
  };
  const fields = Object.keys(entry)
    .filter((name) => !NOT_FIELDS.includes(name) && !(name === "error_detail" && traceback !== undefined))
    .filter((name) => !("ti_id" in entry && TASK_STAMP.includes(name)))
    .map((name) => `${name}=${spellField(entry[name], name, text)}`);
  if (fields.length > 0) record.fields = fields.join(" ");
  const logger = entry.chan ? `task.${spell(entry.chan)}` : spell(entry.logger ?? "");
  if (logger) record.origin = logger;
  if (isChatter(record, logger, spell(entry.filename ?? ""))) record.chatter = true;
  return record;
}

function textRecord(text: string, offset: number): LogLine | undefined {
  const [header = "", written = "", file = "", level = ""] = TEXT_HEADER.exec(text) ?? [];
  const time = normalTime(written, "");
  if (!time) return undefined;
  const record: LogLine = { offset, time, level: toLevel(level), message: text.slice(header.length) };
  if (file) record.origin = file;
  if (isChatter(record, "", file)) record.chatter = true;
  return record;
}

function markGroup(record: LogLine): LogLine {
  const mark = GROUP_MARK.exec(record.message);
  if (!mark) return record;
  const group = (mark[1] ?? mark[2]) === "group" ? "start" : "end";
  return { ...record, group, message: record.message.slice(mark[0].length) };
}

function normalTime(written: string, assumedZone: string): string | null {
  const [, date, clock, digits, zone = assumedZone] = WHOLE_TIME.exec(written) ?? [];
  if (!date) return null;
  const fraction = digits ? `.${digits}` : "";
  if (zone === "" || zone === "Z") return `${date}T${clock}${fraction}${zone}`;
  const instant = new Date(`${date}T${clock}${zone.slice(0, 3)}:${zone.slice(-2)}`);
  return Number.isNaN(instant.getTime()) ? null : `${instant.toISOString().slice(0, -5)}${fraction}Z`;
}

function toLevel(name: string): Level | null {
  const lower = name.trim().toLowerCase();
  return LEVELS.find((level) => level === lower || level === LEVEL_ALIASES[lower]) ?? null;
}

function spell(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return "(nested too deeply to show)";
  }
}

/** A number is taken from the line itself, because parsing has rounded a large one and turned 1.0 into 1. */
function spellField(value: unknown, name: string, line: string): string {
  if (typeof value !== "number") return spell(value);
  const label = `${JSON.stringify(name)}:`;
  const written = /^ ?(-?[\d.eE+-]+)/.exec(line.slice(line.indexOf(label) + label.length))?.[1];
  return written !== undefined && Number(written) === value ? written : spell(value);
}
