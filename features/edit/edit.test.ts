import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { XcomRow } from "@/lib/airflow/models";
import type { Engine } from "@/lib/engine";
import { parseJson } from "@/lib/values/json";
import { restRefusals } from "@/rest/xcom-writer";
import { inspectCurrent } from "./current";
import { EDIT_LIMIT, faithfulJson } from "./faithful";

test.each([
  ["9007199254740993", "9007199254740993"],
  ["\ufeff [1.0, 1e2, 1.50, 1e-7]\r\n", "[1.0, 100.0, 1.5, 1e-7]"],
  ['"{\\"a\\": 1}"', '"{\\"a\\": 1}"'],
  [
    '{"__proto__": "a *** b", "n": 18446744073709551615}',
    '{"__proto__": "a *** b", "n": 18446744073709551615}',
  ],
])("sends %j as %s", (typed, sent) => {
  expect(faithfulJson(typed, "postgres")).toBe(sent);
});

test.each<[string, Engine, RegExp]>([
  ["{'a': True}", "postgres", /double quotes/],
  ["", "postgres", /double quotes/],
  ["[NaN]", "mysql", /cannot store NaN/],
  ["1e999", "mysql", /cannot store 1e999/],
  ["0.12345678901234567890", "mysql", /would round/],
  ["[1e22]", "postgres", /as an integer/],
  ["-0.0", "postgres", /as 0.0/],
  ["1.0", "sqlite", /as an integer/],
  ["9223372036854775808", "sqlite", /64 bits/],
  ["[18446744073709551616]", "postgres", /64 bits/],
  ['{"a": 1, "a": 2}', "postgres", /twice/],
  ['[{"__classname__": "os.system"}]', "postgres", /__classname__/],
  ['"a\\u0000"', "postgres", /u0000/],
  ['"\\ud800"', "mysql", /surrogate/],
  ['{"password": "***"}', "postgres", /mask/],
  ['"pg://u:***@host"', "postgres", /mask/],
  ['"{\\"token\\": \\"***\\"}"', "postgres", /mask/],
])("refuses %j on %s", (typed, engine, reason) => {
  expect(() => faithfulJson(typed, engine)).toThrow(reason);
});

test("stars that were already stored may stay", () => {
  expect(faithfulJson('["***", 2]', "postgres", parseJson('["***", 1]'))).toBe('["***", 2]');
});

test("any double survives", async () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (float) => {
    const sent = faithfulJson(`[${float.toExponential()}]`, "mysql");
    expect(JSON.parse(sent)[0]).toBe(float + 0);
    expect(sent).toMatch(/[.e]/);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["2.11.2", /no way/, /no way/],
  ["3.1.8", /as a string/, /from 3.2/],
  ["3.2.1", /as a string/, null],
  ["3.2.2", null, null],
  ["3.10.0+astro.1", null, null],
])("Airflow %s", (version, write, remove) => {
  const reason = (pattern: RegExp | null) => pattern && expect.stringMatching(pattern);
  expect(restRefusals(version)).toEqual({ write: reason(write), delete: reason(remove) });
});

const ROW = { id: "a", taskId: "t", key: "k", earlierTry: null, timestamp: "2026", bytes: 1 } as XcomRow;
const inspect = (stored: string, row: Partial<XcomRow> = {}) =>
  inspectCurrent({ ...ROW, ...row }, Buffer.from(stored, "latin1"), { sensitiveNames: [] });

test.each<[string, RegExp | null, boolean]>([
  ['"s3://bucket/report.csv"', null, true],
  ['"s3://c@b/d/r/t/0b1e4c2a-1111-2222-3333-444455556666.gz"', /reference/, false],
  ["\x80\x04N.", /pickle/, false],
  ['[{"__classname__": "builtins.tuple", "__version__": 1, "__data__": []}]', /type would be lost/, true],
])("what may be done to %j", (stored, reason, deletable) => {
  const { refusals } = inspect(stored);
  expect([refusals.edit, !refusals.delete]).toEqual([reason && expect.stringMatching(reason), deletable]);
});

test("large values and earlier tries are not edited", () => {
  expect(inspect(`"${"a".repeat(EDIT_LIMIT)}`).refusals).toEqual({
    edit: expect.stringMatching(/over/),
    delete: null,
  });
  expect(inspect("1", { earlierTry: 1 }).refusals.delete).toMatch(/earlier try/);
});

test.each([".", ".."])("the key %s, which no address can hold, is left alone", (key) => {
  expect(inspect("1", { key }).refusals.edit).toMatch(/cannot hold the key/);
});

test("the version follows the value and the time it was pushed", () => {
  const versions = [inspect("1"), inspect("1"), inspect("2"), inspect("1", { timestamp: "2027" })];
  expect(new Set(versions.map(({ version }) => version)).size).toBe(3);
});
