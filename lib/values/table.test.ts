import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../text/compare";
import { parseJson } from "./json";
import { compareMagnitudes, magnitudeOf } from "./magnitude";
import { literalPattern } from "./match";
import { placesToDraw, type Series, seriesOf } from "./series";
import { arrangeRows, type Table, tableCsv, tableOf } from "./table";
import { atom, sequence } from "./tree";

const table = (text: string) => tableOf(parseJson(text)) as Table;

test("records give the union of their keys, with types", () => {
  expect(table('[{"a": 1}, {"b": "x", "a": 1.5}]').columns).toEqual([
    { name: "a", type: "int | float" },
    { name: "b", type: "str" },
  ]);
  expect(table("[[1, 2], [3, 4]]").columns).toHaveLength(2);
});

test.each(["[]", "[{}]", '[{"a": 1}, 2]', "[[1, 2], [3]]", '{"a": {"b": 1}}'])("%s is no table", (text) => {
  expect(table(text)).toBeNull();
});

test("sorting is exact, and missing cells come last either way", () => {
  const rows = table(
    '[{"n": 9007199254740993}, {"n": null}, {"n": 9007199254740992}, {"n": 10}, {"n": 9.5}]',
  );
  expect(arrangeRows(rows, { column: 0, descending: false }, null)).toEqual([4, 3, 2, 0, 1]);
  expect(arrangeRows(rows, { column: 0, descending: true }, null)).toEqual([0, 2, 3, 4, 1]);
  expect(arrangeRows(rows, null, literalPattern("993"))).toEqual([0]);
});

test("CSV keeps every digit and runs no formula", () => {
  const rows = table('[{"=a": "=1+1", "n": -9007199254740993}, {"n": 1.0}]');
  expect(tableCsv(rows, [0, 1])).toBe("'=a,n\r\n'=1+1,-9007199254740993\r\n,1.0\r\n");
});

test("a series skips gaps and keeps its spike when thinned", () => {
  expect(seriesOf(parseJson("[2, null, NaN, 4.0]"))).toMatchObject({
    lowest: 0,
    highest: 3,
    mean: "≈ 3",
    gaps: 2,
  });
  expect(seriesOf(parseJson('[1, "2"]'))).toBeNull();
  const long = JSON.stringify(Array.from({ length: 10_000 }, (_, at) => (at === 4321 ? 99 : 1)));
  expect(placesToDraw(seriesOf(parseJson(long)) as Series, 100)).toContain(4321);
});

test("a series of long integers has its true extremes, mean and shape", () => {
  const series = seriesOf(parseJson("[9223372036854775802, 9223372036854775801, 9223372036854775804]"));
  expect(series).toMatchObject({ lowest: 1, highest: 2, mean: "≈ 9223372036854775802.33" });
  expect([...(series?.points ?? [])]).toEqual([1, 0, 3]);
  expect(["[10, 30]", "[-1, -2]", "[0, 0]"].map((text) => seriesOf(parseJson(text))?.mean)).toEqual([
    "20",
    "-1.5",
    "0",
  ]);
});

test.each([
  ["Decimal", ["-1E+3", "9.5", "10", "10.000000000000000000001", "Infinity", "NaN"]],
  [
    "datetime",
    ["2024-01-02T08:00:00+09:00", "2024-01-02T00:00:00.000001+00:00", "2024-01-02T00:00:00.000002+00:00"],
  ],
  ["Timestamp", ["2024-01-02T00:00:00.000000001", "2024-01-02T00:00:00.000000002", "NaT"]],
  ["timedelta", ["-1 day, 23:00:00", "9:00:00", "10:00:00", "2 days, 0:00:00"]],
])("a column of %s sorts by size", (type, ascending) => {
  const items = ascending.toReversed().map((text) => sequence("list", [atom(type, text), 0]));
  const order = arrangeRows(
    tableOf(sequence("list", items)) as Table,
    { column: 0, descending: false },
    null,
  );
  expect(order.map((row) => ascending.toReversed()[row])).toEqual(ascending);
});

test("decimal numbers of any length and spelling compare as their values do", async () => {
  const near = fc.bigInt({ min: -3n, max: 3n }).map((offset) => 10n ** 25n + offset);
  const digits = fc.oneof(
    fc.bigInt(),
    near,
    near.map((value) => -value),
  );
  const property = fc.property(digits, digits, fc.integer({ min: -400, max: 400 }), (a, b, power) => {
    const [first, second] = [magnitudeOf(`${a}e${power}`), magnitudeOf(`${b}.00E${power}`)];
    expect(first && second && compareMagnitudes(first, second)).toBe(compare(a, b));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
