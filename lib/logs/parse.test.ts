import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Fold, foldLines, isFold } from "@/features/logs/folds";
import { parseRecords } from "./parse";

const parse = (...lines: string[]) => parseRecords(Buffer.from(`${lines.join("\n")}\n`));
const text = (level: string, message: string, file = "logging_mixin.py:190") =>
  `[2024-01-02T03:04:05.678+0900] {${file}} ${level} - ${message}`;
const json = (entry: object) =>
  JSON.stringify({ timestamp: "2024-01-02T03:04:05.678901Z", level: "info", ...entry });

describe("records", () => {
  it("keeps blank and indented lines with their record", () => {
    const lines = parse(text("INFO", "  a\r"), "", "    b", text("INFO", ""));
    expect(lines.map((line) => line.message)).toEqual(["  a\n\n    b", ""]);
    expect(lines[0]).toMatchObject({ time: "2024-01-01T18:04:05.678Z", level: "info" });
  });

  it("never shifts a time that has no zone", () => {
    const lines = parse(
      "[2024-01-02 03:04:05,678] {a.py:1} INFO - a",
      json({ timestamp: "2024-01-02T03:04:05.1", event: "b" }),
    );
    expect(lines.map((line) => line.time)).toEqual(["2024-01-02T03:04:05.678", "2024-01-02T03:04:05.1Z"]);
  });

  it("keeps other JSON as text, and the digits of fields", () => {
    const lines = parse(
      '{"event": "click", "user": 1}',
      '{"level":"info","event":"e","n":9007199254740993,"f":1.0}',
    );
    expect(lines[0]?.message).toBe('{"event": "click", "user": 1}');
    expect(lines[1]?.fields).toBe("n=9007199254740993 f=1.0");
  });

  it("prints a chain of exceptions as Python does, the first one first", () => {
    const error = (exc_type: string, is_cause: boolean) => ({
      exc_type,
      exc_value: "x",
      is_cause,
      frames: [{ filename: "a.py", lineno: 1, name: "f" }],
    });
    const error_detail = [error("Outer", false), error("Middle", true), error("Inner", false)];
    const message = parse(json({ event: "Task failed", error_detail }))[0]?.message ?? "";
    expect(message.split("\n").filter((line) => !/^( |Traceback|$)/.test(line))).toEqual([
      "Task failed",
      "Inner: x",
      "During handling of the above exception, another exception occurred:",
      "Middle: x",
      "The above exception was the direct cause of the following exception:",
      "Outer: x",
    ]);
  });

  it("prints a frame's source line, where Airflow recorded it", () => {
    const frames = [{ filename: "a.py", lineno: 7, name: "f", line: "  return 1 / n" }];
    const [record] = parse(json({ event: "x", error_detail: [{ exc_type: "E", exc_value: "", frames }] }));
    expect(record?.message).toContain('  File "a.py", line 7, in f\n    return 1 / n\nE');
  });

  it("reads any bytes and any JSON", async () => {
    const entry = fc.dictionary(
      fc.constantFrom("event", "level", "timestamp", "error_detail", "x"),
      fc.jsonValue(),
    );
    const line = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      entry.map((value) => Buffer.from(`${JSON.stringify(value)}\n`)),
    );
    await fc.assert(
      fc.property(fc.array(line), (lines) => {
        const offsets = parseRecords(Buffer.concat(lines)).map(({ offset }) => offset);
        expect(offsets).toEqual([...new Set(offsets)].sort((a, b) => a - b));
      }),
      { seed: 1 },
    );
  });
});

describe("folds", () => {
  const folds = (...messages: string[]) =>
    foldLines(parse(...messages.map((event) => json({ event }))), true);

  it("nests groups, and leaves an unclosed one open", () => {
    const items = folds(
      "::endgroup::",
      "::group::A",
      "::group::B",
      "b",
      "::endgroup::",
      "::endgroup::",
      "::group::C",
      "c",
    );
    expect(items).toMatchObject([
      { title: "A", openByDefault: false, items: [{ title: "B", items: [{ message: "b" }] }] },
      { title: "C", openByDefault: true },
    ]);
  });

  it("shows a print that lands inside one of Airflow's groups", () => {
    const own = (event: string) => json({ event, logger: "task", filename: "task_runner.py" });
    const print = json({ event: "mine", logger: "task.stdout" });
    const items = foldLines(
      parse(own("::group::Post Execute"), print, own("Pushing xcom"), own("::endgroup::")),
      true,
    );
    expect(items).toMatchObject([{ message: "mine" }, { kind: "chatter" }]);
  });

  it("folds Airflow's own lines, but no error", () => {
    const own = (level: string) => text(level, "x", "taskinstance.py:1");
    const items = foldLines(parse(own("INFO"), own("INFO"), text("INFO", "mine"), own("ERROR")), true);
    expect(items.map(isFold)).toEqual([true, false, false]);
    expect((items[0] as Fold).members).toHaveLength(2);
  });
});
