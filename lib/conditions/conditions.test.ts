import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RETURN_KEY } from "../airflow/xcom";
import { testValue } from "../decoding/value-test";
import { parseJson } from "../values/json";
import { nodesOn } from "../values/path";
import { meeting } from "./meet";
import type { Comparison } from "./parse";
import { parseCondition, readCondition } from "./parse";
import { slipIn } from "./slips";
import { conditionOn } from "./spell";

const VALUE = `{"rows": 12, "big": 9007199254740993, "ratio": 0.1, "nan": NaN, "status": "failed", "digits": "12", "ok": true,
  "error": null, "scores": {"auc": 0.75}, "customers": [4711, "a"], "items": [{"id": 7}], "empty": [], "a b": 1, "password": "hunter2pass",
  "until": "2026-11-04T09:00:00+09:00", "day": "2026-11-04", "url": "https://u:hunter2pass@host/", "행": 3,
  "price": {"__classname__": "decimal.Decimal", "__version__": 1, "__data__": "1.10"}}`;

const meets = (text: string, json = VALUE, key = RETURN_KEY) =>
  testValue({ bytes: Buffer.from(json) }, key, { where: [parseCondition(text)] }, []) !== null;

test.each([
  "rows < 100",
  "rows<100",
  "  rows   =  12 ",
  "rows == 12.0",
  "100 > rows",
  "0 < rows <= 12",
  "rows < 1,000",
  "rows >= 1_2",
  "rows > -1e3",
  'status != "ok"',
  "status == 'failed'",
  "status = “failed”",
  "status == failed",
  "status in ('failed', 'skipped')",
  "'ail' in status",
  "scores.auc<0.8",
  'scores["auc"] == .75',
  "value.scores.auc > 0",
  "4711 in customers",
  "5 not in customers",
  "'auc' in scores",
  "items[0].id == 7",
  "items[-1]['id'] = 7",
  "len(items) == 1",
  "empty == []",
  'value["a b"] == 1',
  "행 == 3",
  "error is None",
  "error IS null",
  "rows is not None",
  "ok is True",
  "ok == true",
  "digits != 12",
  "nan != 1",
  "big == 9007199254740993",
  "big > 9007199254740992",
  "ratio < 0.10000000000000000001",
  "price == 1.1",
  'until == "2026-11-04T00:00:00Z"',
  "until < 2026-11-04T00:00:01",
  'until >= "4 Nov 2026"',
  "day > 2026-11-03 23:00",
  "rows > 100 or ok is True",
  "rows < 100 and status != 'ok'",
])("%s holds", (text) => expect(meets(text)).toBe(true));

test.each([
  "rows > 100",
  "absent != 1",
  "absent is None",
  "absent is not None",
  "scores.absent != 1",
  "1 not in absent",
  "1 not in rows",
  "items[1].id != 7",
  "big == 9007199254740992",
  "digits == 12",
  "digits < 100",
  "ok == 1",
  "nan < 1",
  "error < 1",
  "error is not None",
  "47 in customers",
  "password == 'hunter2pass'",
  "password != 'x'",
  "password == '***'",
  "password is not None",
  "len(password) > 0",
  "'host' in url",
  'until > "2026-11-04T01:00:00Z"',
  "rows < 100 and status == 'ok'",
])("%s does not hold", (text) => expect(meets(text)).toBe(false));

test("a name is also an XCom's key, and `value` is any whole value", () => {
  expect(["rows < 100", "value < 100", "count < 100"].map((text) => meets(text, "12", "rows"))).toEqual([
    true,
    true,
    false,
  ]);
  expect(meets("scores.auc < 1", '{"auc": 0.5}', "scores")).toBe(true);
  expect(meets("api_key != 'x'", '"hunter2pass"', "api_key")).toBe(false);
});

test.each([
  "",
  "rows",
  "rows <",
  "error in load",
  "user=admin",
  "<b>bold</b>",
  "1 < 2",
  "a is b",
  "s3://bucket/a=1",
  '"rows": 12',
  "rows < 100 rows",
])("%j is text", (text) => expect(readCondition(text)).toBeUndefined());

test("any text is read without a fault", async () => {
  const pieces = fc.constantFrom(
    "a",
    "1",
    "1.",
    "_",
    "'",
    '"',
    "[",
    "]",
    "(",
    ")",
    "<",
    "=",
    " in ",
    " is ",
    " and ",
    ".",
    ",",
    "-",
    "e",
    "len(",
    "2026-13-45",
    " ",
  );
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const condition = readCondition(parts.join(""));
      if (condition) expect(meets(parts.join(""))).toBeTypeOf("boolean");
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("the condition on any node of any value holds for that value", async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.array(fc.nat(2), { maxLength: 3 }), (json, wanted) => {
      const root = parseJson(JSON.stringify(json));
      const path = wanted.slice(0, nodesOn(root, wanted).length - 1);
      const text = conditionOn(root, path, "k") ?? "";
      expect(meeting(parseCondition(text)[0]?.[0] as Comparison, root, "k")).not.toBeUndefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a slip in a name is told the nearest", () => {
  const slip = (text: string) =>
    slipIn([parseCondition(text)], [{ key: "row_count", value: parseJson(VALUE) }]);
  expect(
    ["rwos < 1", "scores.AUC < 1", "rowcount > 1", "rows < 1", "unlike < 1"].map((text) => slip(text)?.meant),
  ).toEqual(["rows", "auc", "row_count", undefined, undefined]);
});
