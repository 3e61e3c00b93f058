import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { RECORDED } from "../values/fixtures/recorded";
import { innerOf } from "../values/inner";
import { summarizeValue } from "./summary";
import { testValue } from "./value-test";

const stored = (text: string) => ({ bytes: Buffer.from(text) });
const summary = (text: string, key = "return_value", names: string[] = []) =>
  summarizeValue(stored(text), key, names);
const envelope = (name: string, data: string, version = 1) =>
  `{"__classname__": "${name}", "__version__": ${version}, "__data__": ${data}}`;
const zone = (name: string) =>
  envelope("builtins.tuple", `[${name}, "pendulum.tz.timezone.Timezone", 1, true]`);
const instant = (seconds: string, tz: string) =>
  envelope("datetime.datetime", `{"timestamp": ${seconds}, "tz": ${tz}}`, 2);

test.each([
  ["9007199254740993", "int"],
  ['{"a": [{"b": -9007199254740993}]}', "dict"],
  ["1.0", "float"],
  ["1e+300", "float"],
  ['"123"', "str"],
  ['"null"', "str"],
  ['"{\\"a\\": 1}"', "str"],
  ["0", "int"],
  ["false", "bool"],
  ['""', "str"],
  ["[]", "list"],
  ["{}", "dict"],
  ["null", "NoneType"],
  ['{"__proto__": {"x": 1}, "10": 1, "2": 2, "2": 3}', "dict"],
  ["[NaN, -Infinity]", "list"],
  ['{"name": "xNaN"}', "dict"],
  ['"a\\u0000b"', "str"],
  ['"<img src=x onerror=alert(1)>"', "str"],
  ['{"__classname__": "no.Version", "__data__": 1}', "dict"],
])("%s is shown as itself", (text, type) => {
  expect(summary(text)).toEqual({ type, preview: text });
});

test.each([
  [envelope("builtins.tuple", "[1, 2]"), "tuple", "(1, 2)"],
  [envelope("builtins.tuple", '["1", "2"]'), "tuple", '("1", "2")'],
  [envelope("builtins.tuple", "[1]"), "tuple", "(1,)"],
  ['{"__type": "tuple", "__var": [1, 2]}', "tuple", "(1, 2)"],
  [envelope("airflow.sdk.execution_time.lazy_sequence.LazyXComSequence", "[1, 2]"), "list", "[1, 2]"],
  [envelope("builtins.set", "[1, 2]"), "set", "{1, 2}"],
  [envelope("builtins.set", "[]"), "set", "set()"],
  [envelope("builtins.frozenset", "[1]"), "frozenset", "frozenset({1})"],
  [instant("1642604400.0", zone('"Asia/Seoul"')), "datetime", "2022-01-20T00:00:00+09:00 (Asia/Seoul)"],
  [instant("-0.25", zone("7200")), "datetime", "1970-01-01T01:59:59.750000+02:00"],
  [instant("0.0", "null"), "datetime", "1970-01-01T00:00:00 (naive, read as UTC)"],
  [instant("0.0", zone('""')), "datetime", "1970-01-01T00:00:00+00:00 (zone not stored)"],
  [instant("0.0", '"EDT"'), "datetime", "1969-12-31T20:00:00-04:00"],
  [envelope("pendulum.date.Date", '"2024-01-02"'), "date", "2024-01-02"],
  [envelope("datetime.timedelta", "-1.5"), "timedelta", "timedelta(-1 day, 23:59:58.500000)"],
  [envelope("decimal.Decimal", '"1.10"'), "Decimal", "Decimal(1.10)"],
  [envelope("numpy.uint64", "18446744073709551615"), "uint64", "uint64(18446744073709551615)"],
  [envelope("zoneinfo.ZoneInfo", '"Europe/Paris"'), "ZoneInfo", "ZoneInfo(Europe/Paris)"],
  [envelope("shop.Order", '{"id": 1, "token": "t"}'), "Order", 'Order(id=1, token="***")'],
  [envelope("shop.Order", '{"__type": "dict", "__var": {"id": 1}}'), "Order", "Order(id=1)"],
  [envelope("shop.Code", '"x"'), "Code", 'shop.Code("x")'],
  [envelope("builtins.tuple", "7"), "dict", envelope("builtins.tuple", "7")],
  ['"\\ud55c\\uae00"', "str", '"한글"'],
  ['{"password": "abc", "n": [1,', "unknown", '{"password": "***", "n": [1,'],
])("%s reads as a %s", (text, type, preview) => {
  expect(summary(text)).toEqual({ type, preview });
});

describe("masking", () => {
  test.each([
    ['{"a": [{"DB-Password": {"x": 1}}]}', '{"a": [{"DB-Password": "***"}]}'],
    ['{"privateKey": 1234, "X-Api-Key": "k"}', '{"privateKey": "***", "X-Api-Key": "***"}'],
    ['[{"name": "DB_PASSWORD", "value": "x"}]', '[{"name": "DB_PASSWORD", "value": "***"}]'],
    ['{"kubeConfig": 1, "kube_config_path": 2}', '{"kubeConfig": "***", "kube_config_path": 2}'],
    [`"{'token': ['a', 'b'], 'n': 1}"`, `"{'token': '***', 'n': 1}"`],
    ['"postgres://me:p@ss@db:5432/x"', '"postgres://me:***@db:5432/x"'],
    ['"see amqp://me:a/b@mq"', '"see amqp://me:***@mq"'],
    ['"https://host:8080/@me?a=1&access_token=abc&b=2"', '"https://host:8080/@me?a=1&access_token=***&b=2"'],
    ['"{\\"secret\\": [1], \\"a\\": 1}"', '"{\\"secret\\": \\"***\\", \\"a\\": 1}"'],
    [`"{'password': 'abc'}"`, `"{'password': '***'}"`],
  ])("%s", (text, preview) => {
    expect(summary(text).preview).toBe(preview);
  });

  test("a sensitive key hides the value and keeps its type", () => {
    expect(summary("1234", "Password")).toEqual({ type: "int", preview: '"***"' });
  });

  test("the list of names can be extended", () => {
    expect(summary('{"card-pin": 1, "a": 2}', "k", [" PIN ", ""]).preview).toBe(
      '{"card-pin": "***", "a": 2}',
    );
  });
});

test("the start and end of a long value give its type and preview", () => {
  const whole = Buffer.from(
    `{"__data__": [${"12345, ".repeat(2000)}1], "__version__": 1, "__classname__": "builtins.tuple"}`,
  );
  const { type, preview } = summarizeValue(
    { bytes: whole.subarray(0, 4096), tail: whole.subarray(-256) },
    "k",
    [],
  );
  expect(type).toBe("tuple");
  expect(preview).toBe(`${`(${"12345, ".repeat(40)}`.slice(0, 200)}…`);
});

describe("search", () => {
  const find = (text: string, needle: string) =>
    testValue(stored(text), "k", { search: needle }, [])?.match ?? null;

  test("finds escaped text, in any case", () => {
    expect(find('{"a": "\\ud55c\\uae00"}', "한글")).toEqual({
      before: '{"a": "',
      match: "한글",
      after: '"}',
    });
    expect(find('"ПРИВЕТ"', "привет")?.match).toBe("ПРИВЕТ");
  });

  test("takes wildcards and quotes literally", () => {
    expect(find('"say \\"100%\\""', '"100%"')?.match).toBe('"100%"');
    expect(find('"abc"', "a_c")).toBeNull();
    expect(find('"abc"', "a.c")).toBeNull();
  });

  test.each([gzipSync, deflateSync])("finds compressed text, but not a secret in it", (compress) => {
    const packed = (text: string) => JSON.stringify({ body: compress(text).toString("base64") });
    expect(find(packed('{"city": "Orl\\u00e9ans"}'), "orléans")).toMatchObject({
      before: expect.stringMatching(/^\(decoded\)/),
      match: "Orléans",
    });
    const withSecret = packed('{"city": "Paris", "password": "hunter2"}');
    expect([find(withSecret, "paris")?.match, find(withSecret, "hunter")]).toEqual(["Paris", null]);
  });

  test("finds escaped JSON text inside a string", () => {
    expect(find(JSON.stringify('{"city": "Orl\\u00e9ans"}'), "Orléans")?.match).toBe("Orléans");
  });

  test("stops unpacking at its limit", () => {
    const bomb = gzipSync(Buffer.alloc(1e6)).toString("base64");
    expect(innerOf(bomb, 1000)).toEqual({ compression: "gzip", value: undefined });
  });

  test("never matches a secret or an envelope's plumbing", () => {
    expect(find('{"password": "abc"}', "abc")).toBeNull();
    expect(find(envelope("builtins.tuple", "[1]"), "builtins")).toBeNull();
  });
});

test("a DataFrame's preview gives its shape and columns, under either class name", () => {
  const frames = RECORDED.filter(({ kind, expected }) => kind === "json" && expected[0] === "DataFrame");
  const previews = frames.map(({ bytes }) => summarizeValue({ bytes }, "k", []).preview);
  expect(
    previews.filter((preview) => preview === 'DataFrame(4 rows × 3 columns: "a", "b", "c")'),
  ).toHaveLength(3);
  expect(previews.filter((preview) => preview.includes("(…)"))).toEqual([]);
});
