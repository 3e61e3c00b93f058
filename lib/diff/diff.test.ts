import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffStored } from "../decoding/diff";
import { frameOf } from "../values/frame";
import { alignLists } from "./align";
import { diffValues } from "./diff";
import type { Passage } from "./models";
import { diffText } from "./text";

const diff = (before: string, after: string, key = "k") =>
  diffStored({ bytes: Buffer.from(before) }, key, { bytes: Buffer.from(after), key }, []);

const lines = async (before: string, after: string) =>
  (await diff(before, after)).changes.map(({ kind, path, before, after }) =>
    [kind, path, before?.text, after?.text].filter(Boolean).join(" "),
  );

const envelope = (name: string, data: string) =>
  `{"__classname__": "builtins.${name}", "__version__": 1, "__data__": ${data}}`;

test.each([
  ["9007199254740993", "9007199254740992", ["changed 9007199254740993 9007199254740992"]],
  ["[1, 1, 1]", '[1.0, "1", true]', ["changed [0] 1 1.0", 'changed [1] 1 "1"', "changed [2] 1 true"]],
  ["[1, 2, 3]", "[0, 1, 2, 3]", ["added [0] 0"]],
  ["[1, 2, 3, 4]", "[1, 3, 4]", ["removed [1] 2"]],
  ['[{"a": 1}, {"a": 2}]', '[{"a": 1}, {"a": 3}]', ['changed [1]["a"] 2 3']],
  ['{"a": null, "b": 1}', '{"b": 1, "__proto__": 2}', ['added ["__proto__"] 2', 'removed ["a"] null']],
  ['{"a": 1e-07, "b": NaN}', '{"b": NaN, "a": 0.0000001}', []],
  ["[1, 2]", envelope("tuple", "[1, 2]"), ["changed [1, 2] (1, 2)"]],
  [envelope("set", "[1, 2]"), envelope("set", "[3, 2, 1]"), ["added 3"]],
  ["{broken", "{broke", ['changed "{broken" "{broke"']],
])("%s against %s", async (before, after, expected) => {
  expect(await lines(before, after)).toEqual(expected);
});

test.each([
  ['{"password": "hunter-1"}', '{"password": "hunter-2"}', "k"],
  ['{"token": {"hunter": 1}}', '{"token": ["hunter"]}', "k"],
  ['"pg://u:hunter-1@host/db"', '"pg://u:hunter-2@host/db"', "k"],
  ['{"hunter": 1}', '{"hunter": 2}', "password"],
])("a changed secret is marked and stays masked: %s", async (before, after, key) => {
  const answer = await diff(before, after, key);
  expect(answer.changes).toMatchObject([{ kind: "changed", secret: true }]);
  expect(JSON.stringify(answer)).not.toMatch(/hunter|dict|list/);
  expect((await diff(before, before, key)).changes).toEqual([]);
});

test("a DataFrame differs by column type, cell and row", () => {
  const frame = (type: string, cells: number[]) => {
    const real = frameOf([{ name: "n", type, cells }], cells.length);
    return { real, shown: real };
  };
  const { changes } = diffValues(frame("int32", [1, 2]), frame("int64", [1, 5, 6]));
  expect(changes.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    'changed .dtypes["n"]',
    'changed .iloc[1]["n"]',
    "added .iloc[2]",
  ]);
});

test("shows where two long strings part", async () => {
  const [line] = await lines(`"${"a".repeat(5000)}X"`, `"${"a".repeat(5000)}Y"`);
  expect(line).toMatch(/^changed "…a+X" "…a+Y"$/);
});

const marked = ({ parts }: Passage) =>
  parts.map(({ kind, text }) => ({ same: text, added: `{${text}}`, removed: `[${text}]` })[kind]).join("");

test("shows each place where two texts differ, with invisible characters spelled out", async () => {
  const before = "select a, b\nfrom sales\nwhere day = 1\r\norder by a";
  const after = "select a, c\nfrom sales\nwhere\u00a0day = 1\norder by a \u200b";
  const { changes } = await diff(JSON.stringify(before), JSON.stringify(after));
  expect(changes[0]?.passages?.map((passage) => `${passage.line}: ${marked(passage)}`)).toEqual([
    "1: select a, [b]{c}",
    "3: where[·]{\\u00a0}day = 1[\\r]",
    "4: order by a{ \\u200b}",
  ]);
});

test("two texts have a passage that marks something exactly when they differ", async () => {
  const text = fc
    .array(fc.constantFrom("a", "b", " ", "\n", "\r", "\u200b", "🚀"), { maxLength: 30 })
    .map((all) => all.join(""));
  const property = fc.property(text, text, (a, b) => {
    const { passages } = diffText(a, b);
    expect(passages.length > 0).toBe(a !== b);
    for (const { parts } of passages)
      expect(parts.some(({ kind, text }) => kind !== "same" && text.trim())).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("counts every change of a large list, and lists the first", async () => {
  const numbers = (from: number) => JSON.stringify(Array.from({ length: 5000 }, (_, n) => from + n));
  const { changes, counts, notes } = await diff(numbers(0), numbers(10_000));
  expect([changes.length, counts.changed, notes.length]).toEqual([500, 5000, 1]);
  expect((await diff(numbers(0), numbers(1))).counts).toEqual({ added: 1, removed: 1, changed: 0 });
});

test("what an alignment leaves out is the same on both sides", async () => {
  const list = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 14 });
  const property = fc.property(list, list, (a, b) => {
    const {
      pairs: [...pairs],
      gaveUp,
    } = alignLists(a, b);
    const rest = (items: string[], side: 0 | 1) =>
      items.filter((_, at) => !pairs.some((pair) => pair[side] === at));
    expect([gaveUp, rest(a, 0)]).toEqual([false, rest(b, 1)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("two values have no changes exactly when they are equal", async () => {
  const value = fc.jsonValue({ maxDepth: 3 }).map((json) => JSON.stringify(json));
  const property = fc.property(value, value, async (a, b) => {
    expect((await diff(a, a)).changes).toEqual([]);
    if ((await diff(a, b)).changes.length === 0) expect(JSON.parse(a)).toEqual(JSON.parse(b));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
