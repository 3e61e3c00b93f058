import type { Problem } from "../errors";

export const LEVELS = ["debug", "info", "warning", "error", "critical"] as const;
export type Level = (typeof LEVELS)[number];

export const MAX_FIND_LENGTH = 500;

/** One record: a line of the file together with its traceback or continuation lines. */
export interface LogLine {
  /** Where it starts in the log, in bytes. This is its address: counting lines would mean reading them all. */
  offset: number;
  /** ISO 8601 in UTC, or as written and without `Z` when the log does not say its zone. */
  time: string | null;
  level: Level | null;
  /** May hold ANSI colour codes. */
  message: string;
  /** Further keys of a structured record, as `name=value`. */
  fields?: string;
  /** The logger, or the file and line. */
  origin?: string;
  /** Airflow's account of starting and ending the task, as opposed to what the task said. */
  chatter?: true;
  group?: "start" | "end";
  /** A secret in it was hidden. */
  masked?: true;
}

/** The records between two byte offsets. */
export interface LogWindow {
  lines: LogLine[];
  start: number;
  end: number;
  /** Where to read from next when following: the last record read, which may still grow. */
  resume: number;
  size: number;
}

export interface LogTry {
  number: number;
  state: string | null;
}

/** The answer of `GET /api/logs`. */
export interface LogPage extends LogWindow {
  try: number;
  tries: LogTry[];
  /** Sent back as `seen`, it has the next answer tell whether this is still the start of the log. */
  mark: string;
  replaced: boolean;
  /** More may be written. */
  live: boolean;
  source: { kind: "folder" | "api"; location: string; note?: string } | null;
  /** Why there is no log, and where it was looked for. */
  missing: Problem | null;
  /** The task in Airflow's own interface. */
  airflowLink: string | null;
}

export interface LogMatches {
  /** The offset of each matching record. */
  matches: number[];
  /** Where to go on searching; null at the end of the log. */
  next: number | null;
  size: number;
}

/** Bytes that can be read anywhere, so that cost follows the window and not the log. */
export interface LogBytes {
  size: number;
  read(start: number, end: number): Promise<Buffer>;
  close(): Promise<void>;
}
