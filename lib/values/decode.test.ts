import { expect, test } from "vitest";
import { decodeValue } from "./decode";
import { plainText } from "./display";
import { type Description, RECORDED } from "./fixtures/recorded";
import { readFrames } from "./parquet";
import { isContainer, typeName, type Value } from "./tree";
import { packDecoded, unpackDecoded } from "./wire";

const BYTE_ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

function hexOf(literal: string): string {
  const latin1 = literal.replace(/\\(?:x(..)|(.))/g, (_, hex, letter) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (BYTE_ESCAPES[letter] ?? letter),
  );
  return Buffer.from(latin1, "latin1").toString("hex");
}

function describe(value: Value): Description {
  const type = typeName(value);
  if (!isContainer(value))
    return [type, type.startsWith("byte") ? hexOf(plainText(value)) : plainText(value)];
  const items = type.endsWith("set") ? value.items.toSorted((a, b) => Number(a) - Number(b)) : value.items;
  const keys = value.kind === "mapping" ? value.keys : null;
  return [
    type,
    items.map((item, at) => (keys ? [describe(keys[at] ?? null), describe(item)] : describe(item))),
  ];
}

test.each([...new Set(RECORDED.map(({ name }) => name))])(
  "%s decodes to what Python reads back",
  async (name) => {
    const cases = RECORDED.filter((recorded) => recorded.name === name);
    expect(cases.length).toBeGreaterThan(60);
    for (const { bytes, expected } of cases) {
      const value = decodeValue({ bytes });
      await readFrames(value);
      const received = unpackDecoded(packDecoded({ value, pickled: false, masked: false })).value;
      expect.soft(describe(received)).toEqual(expected);
    }
  },
);

test.each(["json", "pickle 5"])("a DataFrame in %s keeps its column types", async (kind) => {
  const recorded = RECORDED.find((one) => one.kind === kind && one.expected[0] === "DataFrame");
  const frame = decodeValue({ bytes: recorded?.bytes ?? Buffer.from("") });
  await readFrames(frame);
  const types = isContainer(frame) && frame.kind === "frame" ? frame.columns.map(({ type }) => type) : [];
  expect(types.join(" | ")).toBe(
    "int64 | uint64 | float64 | float32 | bool | object | datetime64[ns] | datetime64[ns, Asia/Seoul] | timedelta64[ns] | object | object | object | object | category | Int64 | object | object",
  );
});
