import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { LogBytes } from "@/lib/airflow/control";
import type { LogLine } from "@/lib/logs/models";
import { parseRecords } from "@/lib/logs/parse";
import { Masker } from "@/lib/secrets/masker";
import { MAX_LINE_BYTES } from "./blocks";
import { memoryBytes } from "./bytes";
import { downloadLog } from "./download";
import { appendWindow } from "./folds";
import { searchLog } from "./search";
import { readWindow, WINDOW_LINES } from "./window";

const reading = { masker: new Masker([]) };
const logOf = (text: string) => memoryBytes(Buffer.from(text));
const text = (message: string, level = "INFO") =>
  `[2024-01-02T03:04:05.678+0000] {a.py:1} ${level} - ${message}\n`;
const json = (event: string) =>
  `${JSON.stringify({ timestamp: "2024-01-02T03:04:05Z", level: "info", event })}\n`;
const downloaded = (...request: Parameters<typeof downloadLog>) =>
  new Response(downloadLog(...request)).text();

async function findAll(log: LogBytes, word: string): Promise<number[]> {
  const found: number[] = [];
  for (let from: number | null = 0; from !== null;) {
    const { matches, next } = await searchLog(log, word, from, reading);
    found.push(...matches);
    from = next;
  }
  return found;
}

describe("54 MB in 400,000 lines", () => {
  const failure = 'Task failed\nTraceback (most recent call last):\n  File "a.py"\nValueError: Needle';
  const lines = Array.from({ length: 400_000 }, (_, n) => text(`line ${n} ${"x".repeat(76)}`));
  lines[1000] = text(failure, "ERROR");
  const whole = lines.join("");
  const log = logOf(whole);

  it("opens at the end, having read almost none of it", async () => {
    let read = 0;
    const counted = {
      ...log,
      read: (start: number, end: number) => {
        read += end - start;
        return log.read(start, end);
      },
    };
    const window = await readWindow(counted, {}, reading);
    expect(log.size).toBeGreaterThan(53e6);
    expect(window.lines.at(-1)?.message).toMatch(/^line 399999 /);
    expect(window.lines).toHaveLength(WINDOW_LINES);
    expect(read).toBeLessThan(300_000);
  });

  it("finds a word that is far off screen, and opens there", async () => {
    const matches = await findAll(log, "needle");
    expect(matches).toHaveLength(1);
    const window = await readWindow(log, { around: matches[0] }, reading);
    expect(window.lines.find((line) => line.offset === matches[0])?.message).toBe(failure);
  });

  it("keeps an error's traceback under a level filter", async () => {
    const errors: LogLine[] = [];
    for (let before = log.size; before > 0;) {
      const window = await readWindow(log, { before }, { ...reading, level: "error" });
      errors.push(...window.lines);
      before = window.start;
    }
    expect(errors.map((line) => line.message)).toEqual([failure]);
  });

  it("downloads every line", async () => {
    expect((await downloaded(log, { format: "file", ...reading })) === whole).toBe(true);
  });
});

it("pages through any log in both directions without a gap or a repeat", async () => {
  const filler = fc.integer({ min: 0, max: 3000 }).map((length) => "é".repeat(length));
  const line = fc.oneof(
    filler.map((x) => text(x)),
    filler.map(json),
    filler.map((x) => `${x}\n`),
    fc.constant("\n".repeat(400)),
  );
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 120, size: "max" }), async (lines) => {
      const log = logOf(lines.join(""));
      const forwards: LogLine[] = [];
      const backwards: LogLine[] = [];
      for (let after = 0; after < log.size;) {
        const window = await readWindow(log, { after }, reading);
        forwards.push(...window.lines);
        after = window.end;
      }
      for (let before = log.size; before > 0;) {
        const window = await readWindow(log, { before }, reading);
        backwards.unshift(...window.lines);
        before = window.start;
      }
      const expected = parseRecords(await log.read(0, log.size));
      expect(forwards).toEqual(expected);
      expect(backwards).toEqual(expected);
    }),
    { seed: 1, numRuns: 40 },
  );
});

it("follows a log that is cut anywhere, and gets each line once", async () => {
  const whole = Buffer.from(`${text("a")}  more\n${json("b 한")}raw\n${text("c")}`);
  let held = await readWindow(memoryBytes(Buffer.of()), {}, reading);
  for (let size = 1; size <= whole.length; size++) {
    const next = await readWindow(memoryBytes(whole.subarray(0, size)), { after: held.resume }, reading);
    held = appendWindow(held, next);
  }
  expect(held.lines).toEqual(parseRecords(whole));
});

it("reads a line of any length in bounded pieces", async () => {
  const log = logOf("한".repeat(MAX_LINE_BYTES));
  const { lines } = await readWindow(log, {}, reading);
  expect(lines.every(({ message }) => /^한+$/.test(message))).toBe(true);
  expect((await downloaded(log, { format: "file" })).length).toBe(MAX_LINE_BYTES);
});

it.each([
  ['{"level":"info","event":"\\uc11c\\uc6b8"}\n', "서울"],
  [json('say "Hi"\\there'), 'SAY "hi"\\'],
  [json("nee\x1b[1mdle"), "needle"],
  [text("a.*(b"), ".*("],
])("searches what is shown: %s", async (written, word) => {
  expect(await findAll(logOf(text("other") + written), word)).toHaveLength(1);
});

it.each([
  ["WARN", "UTC"],
  ["warning", "UTC"],
  ["12:04:05", "Asia/Seoul"],
  ["03:04:05 WARN late", "UTC"],
  ["2024-01-02T03:04", "Asia/Seoul"],
])("finds a record by its level or time: %s in %s", async (word, zone) => {
  const other = text("early").replace("03:04:05", "01:00:00");
  const { matches } = await searchLog(logOf(other + text("late", "WARNING")), word, 0, reading, zone);
  expect(matches).toEqual([other.length]);
});

it.each([
  ["10%\r50%\r100%", "100%"],
  ["loading...\rdone\nnext", "doneing...\nnext"],
  ["loading...\r\x1b[Kdone\r", "\x1b[Kdone"],
])("shows %j as a terminal leaves it", async (written, shown) => {
  const { lines } = await readWindow(logOf(json(written)), {}, reading);
  expect(lines.map(({ message }) => message)).toEqual([shown]);
});

it("keeps a secret out of windows, searches and downloads", async () => {
  const returned = "Done. Returned value was: {'password': 'hunter2'}";
  const log = logOf(text(returned) + json(returned) + json("kept"));
  expect(JSON.stringify(await readWindow(log, {}, reading))).not.toContain("hunter2");
  expect(await findAll(log, "hunter2")).toEqual([]);
  for (const format of ["file", "text"] as const) {
    const masked = await downloaded(log, { format, ...reading });
    expect(masked.match(/'password': '\*\*\*'/g)).toHaveLength(2);
    expect(masked).toContain("kept");
    expect(await downloaded(log, { format })).toContain("hunter2");
  }
});
