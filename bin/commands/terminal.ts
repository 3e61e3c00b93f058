/** Data goes to standard output, and all else to standard error. */

import { styleText } from "node:util";
import { AppError, cancelled } from "@/lib/errors";

type Style = Parameters<typeof styleText>[0];

const PROGRESS_EVERY_MS = 2000;

export const isTerminal = !!process.stdout.isTTY;

/** What could move the cursor, or reorder the text, is spelled as in JSON. Inside JSON, that changes no value. */
export const harmless = (text: string) =>
  text.replace(
    /(?!\n)[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const paint = (style: Style, text: string) =>
  isTerminal && process.stdout.hasColors() ? styleText(style, harmless(text)) : harmless(text);

/** Names stand between backticks. A pipe keeps those. */
export const sentence = (text: string) =>
  isTerminal
    ? text
        .split("`")
        .map((part, at) => (at % 2 ? paint("bold", part) : harmless(part)))
        .join("")
    : harmless(text);

// A closed pipe is reported to the write itself.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

/** `text` must be harmless. It resolves once that is written, so a slow reader slows the work. */
export const emit = (text: string) =>
  new Promise<undefined>((resolve, reject) =>
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error) return resolve(undefined);
      reject(
        error.code === "EPIPE"
          ? cancelled()
          : new AppError("cannot_write", `The output could not be written: ${error.message}`),
      );
    }),
  );

export const printJson = (...values: unknown[]) =>
  emit(values.map((value) => `${harmless(JSON.stringify(value))}\n`).join(""));

const CLEAR_LINE = process.stderr.isTTY ? "\r\x1b[K" : "";

export const say = (text: string) =>
  new Promise((resolve) => process.stderr.write(`${CLEAR_LINE}${harmless(text)}\n`, resolve));

let lastProgress = -Infinity;

/** One line that is written over, or a line now and then where that cannot be. "" takes it away. */
export function progress(text: string): void {
  if (CLEAR_LINE) process.stderr.write(CLEAR_LINE + text);
  else if (text && performance.now() > lastProgress + PROGRESS_EVERY_MS) {
    lastProgress = performance.now();
    say(text);
  }
}
