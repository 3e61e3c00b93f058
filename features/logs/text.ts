import type { Level } from "@/lib/logs/levels";
import { LEVELS } from "@/lib/logs/levels";
import type { LogLine } from "@/lib/logs/models";
import { stripAnsi } from "@/lib/text/text";
import { formatTime } from "@/lib/time";

/** What a reader sees of the record, and so what a search looks in. */
export function visibleText({ message, fields }: LogLine): string {
  return stripAnsi(fields ? `${message} ${fields}` : message);
}

export function plainLine(line: LogLine): string {
  const head = [line.time, line.level?.toUpperCase()].filter(Boolean).join(" ");
  const mark = line.group ? `::${line.group === "start" ? "group" : "endgroup"}::` : "";
  return `${head ? `${head} ` : ""}${mark}${visibleText(line)}`;
}

/** A line with no level counts as info. */
export function reaches({ level }: LogLine, threshold: Level | undefined): boolean {
  return !threshold || LEVELS.indexOf(level ?? "info") >= LEVELS.indexOf(threshold);
}

/** Each carriage return writes over the line from its start. With colours or erasing, the last version stands alone. */
function lastState(line: string): string {
  const versions = line.split("\r").filter((version) => version !== "");
  if (line.includes("\x1b")) return versions.findLast((version) => stripAnsi(version) !== "") ?? "";
  return versions.reduce((screen, version) => version + screen.slice(version.length), "");
}

/** A progress bar as a terminal leaves it. This comes after masking, as the file keeps every state. */
export function onScreen(line: LogLine): LogLine {
  if (!line.message.includes("\r")) return line;
  return { ...line, message: line.message.split("\n").map(lastState).join("\n") };
}

/** A time that has no zone is shown as written. */
export function clockOf(time: string, zone: string): string {
  const known = time.endsWith("Z") && !Number.isNaN(Date.parse(time));
  return (known ? formatTime(time, zone) : time).slice(11, 19);
}

export const LEVEL_LABELS: Record<Level, string> = {
  debug: "DEBUG",
  info: "INFO",
  warning: "WARN",
  error: "ERROR",
  critical: "CRIT",
};

export const MAX_FIND_LENGTH = 500;
