/** How a task ended, by the end of its log. */

import type { LogBytes } from "@/lib/airflow/control";
import type { TaskState } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { isAppError } from "@/lib/errors";
import type { RaisedException } from "@/lib/logs/exception";
import { readExceptions, TRACEBACK } from "@/lib/logs/exception";
import type { LogLine } from "@/lib/logs/models";
import type { Context } from "@/lib/operations/operation";
import type { Masker } from "@/lib/secrets/masker";
import { clip, stripAnsi } from "@/lib/text/text";
import { blocksBefore } from "../logs/blocks";
import { openTaskLog } from "../logs/open";
import { onScreen, visibleText } from "../logs/text";
import { shownRecords } from "../logs/window";
import type { FailedTask } from "./models";

const BLOCK_BYTES = 32 * 2 ** 10;
/** Callbacks may print a lot after a failure. */
const MAX_LOOKED_BYTES = 16 * 2 ** 20;
const OUTPUT_LINES = 5;
const PRINTED_LINES = 80;
const MESSAGE_LENGTH = 2000;

const FAILED = "Task failed with exception";

/** What Airflow writes when a task ends without an exception of its own, the most telling first. */
const STOPS: [RegExp, (detail: string) => string][] = [
  [
    /externally set to|no longer be running/,
    () => "Airflow stopped it, as its state was changed from outside.",
  ],
  [
    /^Process terminated by signal.*signal=-?(\d+)|^Task exited with return code (?:-(\d+)|Negsignal\.(\w+))/s,
    (signal) =>
      /^(9|SIGKILL)$/.test(signal)
        ? "It was killed by SIGKILL, which is often the system running out of memory."
        : `It was ended by signal ${signal}.`,
  ],
  [/SIGSEGV/, () => "It crashed with a segmentation fault."],
  [/^Received SIGTERM/, () => "It was told to stop, by SIGTERM."],
  [
    /^Task failed due to SystemExit\((.*)\)|^Task exited exit_code=(.*)/,
    (code) => `Its code called exit(${code}).`,
  ],
  [
    /^(?:Process exited abnormally exit_code=|Task exited with return code )([1-9]\d*)/,
    (code) => `Its process ended with code ${code}, and its log holds no exception.`,
  ],
];

export type Ending = Pick<
  FailedTask,
  "exception" | "frame" | "causes" | "exitCode" | "output" | "known" | "log"
>;

export const nothingBut = (known: string): Ending => ({
  exception: null,
  frame: null,
  causes: [],
  exitCode: null,
  output: [],
  known,
  log: null,
});

const printedIn = (lines: LogLine[]) =>
  lines.filter((line) => !line.chatter && !line.group).map((line) => visibleText(onScreen(line)));
const lastOf = (printed: string[]) => printed.slice(-OUTPUT_LINES).map((line) => clip(line, 300));

function fromException(record: LogLine, before: LogLine[]): Ending | undefined {
  const [raised, ...causes] = readExceptions(stripAnsi(record.message).slice(FAILED.length));
  if (!raised) return undefined;
  const [, exitCode] = /non-zero exit (?:code|status) (-?\d+)/.exec(raised.message) ?? [];
  const printed = exitCode
    ? printedIn(before)
        .filter((line) => !line.startsWith("Command exited with return code"))
        .slice(-PRINTED_LINES)
    : [];
  // A command that is Python itself prints its own traceback.
  const start = printed.lastIndexOf(TRACEBACK);
  if (start >= 0) causes.push(...readExceptions(printed.slice(start).join("\n")));
  const short = ({ type, message }: RaisedException) => ({ type, message: clip(message, MESSAGE_LENGTH) });
  return {
    exception: short(raised),
    frame: [raised, ...causes].find(({ frame }) => frame)?.frame ?? null,
    causes: causes.slice(0, 5).map((cause) => ({ ...short(cause), frame: cause.frame })),
    exitCode: exitCode ? Number(exitCode) : null,
    output: lastOf(printed),
    known: null,
    log: null,
  };
}

function stopIn(lines: LogLine[]): { known: string; offset: number } | undefined {
  for (const [pattern, words] of STOPS) {
    for (const line of lines.toReversed()) {
      const found =
        line.level &&
        !/task\.std|logging_mixin|subprocess/i.test(line.origin ?? "") &&
        pattern.exec(visibleText(line));
      if (found) return { known: words(clip(found.findLast(Boolean) ?? "", 100)), offset: line.offset };
    }
  }
  return undefined;
}

async function readEnd(log: LogBytes, masker: Masker): Promise<{ ending: Ending; offset?: number }> {
  const recordsBefore = async (end: number) => {
    for await (const block of blocksBefore(log, end, BLOCK_BYTES))
      return shownRecords(log, block, { masker });
    return [];
  };
  for await (const block of blocksBefore(log, log.size, BLOCK_BYTES)) {
    if (log.size - block.end > MAX_LOOKED_BYTES) break;
    const lines = block.bytes.includes(FAILED) ? await shownRecords(log, block, { masker }) : [];
    const record = lines.findLast(({ level, message }) => level === "error" && message.startsWith(FAILED));
    const ending = record && fromException(record, await recordsBefore(record.offset));
    if (ending) return { ending, offset: record.offset };
  }
  const last = await recordsBefore(log.size);
  const stop = stopIn(last);
  const known =
    stop?.known ??
    "Its log ends without an exception. That happens when a worker is lost, or a task is marked as failed.";
  const output = lastOf(printedIn(last.filter(({ offset }) => offset < (stop?.offset ?? Infinity))));
  return { ending: { ...nothingBut(known), output }, offset: stop?.offset ?? last.at(-1)?.offset };
}

export async function endingOf(context: Context, task: RunRef & TaskState, masker: Masker): Promise<Ending> {
  try {
    const { bytes, missing, try: tryNumber } = await openTaskLog(context, task, task.attemptId ?? undefined);
    const { ending, offset } = await readEnd(bytes, masker).finally(bytes.close);
    if (!missing) return { ...ending, log: { try: tryNumber, line: offset ?? 0 } };
    const neverRan = "It never started: Airflow could not launch it, or it was marked as failed.";
    return nothingBut(task.startDate ? missing.message : `${neverRan}\n${missing.message}`);
  } catch (error) {
    if (!isAppError(error) || error.code === "cancelled") throw error;
    return nothingBut(error.message);
  }
}
