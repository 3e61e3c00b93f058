import { expect, test } from "vitest";
import { parseJson } from "./json";
import { literalPattern } from "./match";
import { placesToDraw, type Series, seriesOf } from "./series";
import { arrangeRows, type Table, tableCsv, tableOf } from "./table";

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
    mean: 3,
    gaps: 2,
  });
  expect(seriesOf(parseJson('[1, "2"]'))).toBeNull();
  const long = JSON.stringify(Array.from({ length: 10_000 }, (_, at) => (at === 4321 ? 99 : 1)));
  expect(placesToDraw(seriesOf(parseJson(long)) as Series, 100)).toContain(4321);
});
