import { expect, test } from "vitest";
import { parseJson } from "@/lib/values/json";
import { Clues } from "./clues";
import { failureMarkdown } from "./markdown";
import type { FailedTask } from "./models";
import { odditiesIn } from "./oddities";

const tree = (value: unknown) => parseJson(JSON.stringify(value));

/** `good` has the last success first. */
function found(now: unknown, good: unknown[], raised = "OSError: boom") {
  const [type = "", message = ""] = raised.split(/: (.*)/);
  const clues = new Clues({ exception: { type, message }, causes: [], frame: null, output: [] });
  const evidence = {
    now: [{ value: tree(now), path: "" }],
    last: good.slice(0, 1).map(tree),
    older: good.slice(1).map(tree),
  };
  return odditiesIn(evidence, clues).map(
    ({ kind, path, named }) => `${kind} ${path}${named ? " named" : ""}`,
  );
}

test("what differs in every run is left out", () => {
  const run = (n: number) => ({
    rows: 1000 + 37 * n,
    id: 10 ** n,
    file: `s3://b/2026-01-0${n}/${"abcdef12".repeat(n)}.csv`,
    by: { [`2026-01-0${n}`]: n },
  });
  expect(found(run(5), [run(4)])).toEqual([]);
  expect(found(run(5), [4, 3, 2, 1].map(run), "FileNotFoundError: 's3://b/2026-01-05'")).toEqual([]);
});

test("what an earlier success had too is left out, unless the exception names it", () => {
  expect(found({ a: null }, [{ a: 1 }, { a: null }])).toEqual([]);
  expect(found({ a: null }, [{ a: 1 }, { a: null }], "TypeError: not 'NoneType'")).toEqual([
    "empty /a named",
  ]);
  expect(found({ a: 1 }, [{ a: 1, b: 2 }, { a: 1 }], "KeyError: 'b'")).toEqual(["field_removed /b named"]);
});

test("one odd item of a long list is found", () => {
  const rows = Array.from({ length: 300 }, (_, n) => ({ n, amount: 5 }));
  expect(found([...rows, { n: 3, amount: "5" }, { n: 4 }], [rows])).toEqual([
    "field_removed /301/amount",
    "type /300/amount",
  ]);
});

test("a new word, a new format and a number far out are found", () => {
  const good = { status: "ok", day: "2026-01-02", rows: 50_000 };
  expect(found({ status: "late", day: "02/01/2026", rows: 12 }, [good])).toEqual([
    "value /status",
    "value /day",
    "number /rows",
  ]);
});

test("without a success, only what the exception points at", () => {
  expect(found({ region_id: 1, note: null }, [], "KeyError: 'region'")).toEqual([
    "field_removed /region named",
  ]);
});

test("Markdown keeps values as text", () => {
  const task = {
    ...{
      taskId: "t",
      mapIndex: -1,
      iteration: null,
      frame: null,
      causes: [],
      output: [],
      instances: [],
      unchecked: [],
      verdict: "",
    },
    exception: { type: "E", message: "```\n# heading" },
    suspects: [{ message: '`a_b` is "<img src=x> [x](y)"', href: "/diff" }],
  } as unknown as FailedTask;
  const text = failureMarkdown(
    { dagId: "d", runId: "r", state: "failed", summary: "", tasks: [task], followers: [], leftOut: [] },
    "http://here",
  );
  expect(text).toContain("````text\nE: ```\n# heading\n````");
  expect(text).toContain('1. `a_b` is "\\<img src=x\\> \\[x\\](y)" [Evidence](<http://here/diff>)');
});
