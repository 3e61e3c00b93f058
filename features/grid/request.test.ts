import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeXcomId, edgeAt, encodeXcomId, toPlace } from "@/db/xcoms/position";
import { isAppError } from "@/lib/errors";
import { parseQuery } from "@/lib/operations/input";
import { decodeCursor, encodeCursor } from "./cursor";
import { gridQuery, gridRequestOf } from "./request";

const parse = (query: string | string[][]) =>
  gridRequestOf(parseQuery(gridQuery, new URLSearchParams(query)));

test("reads filters as people type them", () => {
  expect(
    parse("map=-1, 3 - 5;8&sort= Size&order=DESC&limit= 7&dag=&logical_to=2026-11-04&q= x "),
  ).toMatchObject({
    filter: {
      map: [
        { from: -1, to: -1 },
        { from: 3, to: 5 },
        { from: 8, to: 8 },
      ],
      dag: { is: [] },
      logical: { to: "2026-11-04T23:59:59.999999Z" },
    },
    sort: { column: "size", descending: true },
    limit: 7,
    search: "x",
  });
});

test.each([
  ["limit=1001", "limit"],
  ["limit=many", "limit"],
  ["map=5-2", "map"],
  ["sort=colour", "sort"],
  ["cursor=abc", "cursor"],
  ["key=a%00b", "key"],
  ["q=a&q=b", "q"],
  ["pushed_from=2026-02-02&pushed_to=2026-01-01", "pushed_from"],
])("refuses %s, naming the parameter", (query, name) => {
  expect(() => parse(query)).toThrow(`Parameter "${name}"`);
});

test("any query is read or clearly refused", async () => {
  const pairs = fc.array(fc.tuple(fc.constantFrom(...Object.keys(gridQuery.shape)), fc.string()), {
    maxLength: 3,
  });
  await fc.assert(
    fc.property(pairs, (query) => {
      try {
        return parse(query).limit >= 1;
      } catch (error) {
        return isAppError(error) && error.status === 400;
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("ids and cursors carry any name, and are safe in a URL", async () => {
  const name = fc.string({ unit: "grapheme" }).filter((text) => !text.includes("\0"));
  const positions = fc.record({
    runPk: fc.nat(),
    taskId: name,
    slot: fc.integer(),
    key: name,
    attemptId: fc.option(fc.uuid()),
  });
  await fc.assert(
    fc.property(positions, fc.boolean(), (row, backward) => {
      expect(encodeXcomId(row)).toMatch(/^[\w-]+$/);
      expect(decodeXcomId(encodeXcomId(row))).toEqual(row);
      const cursor = decodeCursor(encodeCursor({ backward, place: toPlace({ runPk: row.runPk, row }) }));
      expect([cursor.backward, edgeAt(cursor.place)]).toEqual([backward, { runPk: row.runPk, row }]);
    }),
    { seed: 1 },
  );
});
