import { stripAnsi } from "../text";
import { LEVELS, type Level, type LogLine } from "./types";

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
