import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readExceptions, TRACEBACK } from "./exception";
import { formatTraceback } from "./traceback";

const frame = (file: string, line: number, text: string) =>
  `  File "${file}", line ${line}, in run\n    ${text}\n    ^^^^\n`;
const LIBRARY =
  frame("/usr/lib/python3.11/site-packages/pandas/core/frame.py", 9, "raise KeyError(key)") +
  frame("index.pyx", 1, "x");

test("a chain gives the last exception first, each with its deepest frame outside libraries", () => {
  const text = `${TRACEBACK}\n${frame("/dags/a.py", 3, "helper()")}${frame("/dags/b.py", 7, "df['x']")}${LIBRARY}KeyError: 'x'

The above exception was the direct cause of the following exception:

${TRACEBACK}\n${LIBRARY}airflow.exceptions.AirflowException: two\nlines`;
  expect(readExceptions(text.replaceAll("\n", "\r\n"))).toEqual([
    { type: "AirflowException", message: "two\nlines", frame: null },
    {
      type: "KeyError",
      message: "'x'",
      frame: { file: "/dags/b.py", line: 7, function: "run", text: "df['x']" },
    },
  ]);
});

test.each([
  ["/venv/lib/python3.11/site-packages/airflow/example_dags/example_failed_dag.py", true],
  ["/venv/lib/python3.11/site-packages/our_team/dags/load.py", true],
  ["/opt/airflow/dags/.venv/lib/python3.11/site-packages/pandas/core/frame.py", false],
])("whether %s is one's own code: %s", (file, isOwn) => {
  const [raised] = readExceptions(`${TRACEBACK}\n${frame(file, 1, "x")}${LIBRARY}KeyError: 'x'`);
  expect(raised?.frame?.file).toBe(isOwn ? file : undefined);
});

test("a group of exceptions is read through its margin", () => {
  const text = `\n  + Exception Group Traceback (most recent call last):\n  |   File "/dags/a.py", line 2, in f\n  |     raise group\n  | ExceptionGroup: two (2 sub-exceptions)`;
  expect(readExceptions(text)).toMatchObject([
    { type: "ExceptionGroup", frame: { line: 2, text: "raise group" } },
  ]);
});

test("what Airflow 3 stores is read back from its spelling", async () => {
  const word = fc.stringMatching(/^[A-Z]\w{0,9}$/);
  const raised = fc.record({
    type: word,
    message: fc.string().map((text) => text.trim()),
    line: fc.nat(),
    name: word,
  });
  await fc.assert(
    fc.property(fc.array(raised, { minLength: 1, maxLength: 3 }), (chain) => {
      const detail = chain.map(({ type, message, line, name }) => ({
        exc_type: type,
        exc_value: message,
        frames: [{ filename: "/dags/a.py", lineno: line, name }],
      }));
      expect(readExceptions(formatTraceback(detail) ?? "")).toEqual(
        chain.map(({ type, message, line, name }) => ({
          type,
          message,
          frame: { file: "/dags/a.py", line, function: name, text: null },
        })),
      );
    }),
    { seed: 16, numRuns: 300 },
  );
});
