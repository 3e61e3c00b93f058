import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runJob } from "../decoding/run-job";
import { summarizeValue } from "../decoding/summary";
import { decodeValue } from "./decode";
import { display } from "./display";
import { RECORDED } from "./fixtures/recorded";
import { parseJson } from "./json";
import { jsonText } from "./json-text";
import { DecodeError } from "./tree";
import { type Decoded, unpackDecoded } from "./wire";

const SEEDED = { seed: 7, numRuns: 400 };

const damage = (samples: Buffer[]) =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 }),
    )
    .map(([sample, edits]) => {
      const bytes = Buffer.from(sample);
      for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
      return bytes;
    });

async function opened(bytes: Uint8Array): Promise<Decoded> {
  return unpackDecoded(
    Buffer.from(await runJob(undefined, "tree", { bytes }, { key: "k", sensitiveNames: [] })).toString(),
  );
}

describe("JSON", () => {
  test("agrees with JSON.parse on what is valid and what it means", async () => {
    const edited = fc.tuple(fc.json(), fc.nat(), fc.constantFrom("", ...'"\\,:[]{}0-.e \n'));
    const check = fc.property(edited, ([json, at, insert]) => {
      const text = json.slice(0, at % json.length) + insert + json.slice(at % json.length);
      let expected: unknown;
      try {
        expected = JSON.parse(text);
      } catch {
        return void expect(() => parseJson(text)).toThrow(DecodeError);
      }
      expect(JSON.parse(jsonText(parseJson(text)))).toEqual(expected);
    });
    await fc.assert(check, { ...SEEDED, numRuns: 3000 });
  });

  test("every start of a document can be read", async () => {
    const check = fc.property(fc.json(), fc.nat(), (text, at) => {
      expect(display(parseJson(text.slice(0, at % text.length), { partial: true }))).toContain("…");
    });
    await fc.assert(check, SEEDED);
  });

  test("deep nesting ends in the raw text with a note", async () => {
    const { value, problem } = await opened(Buffer.from("[".repeat(1_000_000)));
    expect(problem).toMatch(/nested more than/);
    expect(value).toMatch(/^\[\[\[/);
  });
});

describe("pickles", () => {
  const pickles = RECORDED.filter(({ kind }) => kind !== "json").map(({ bytes }) => bytes);
  const pickle = (body: string) => Buffer.from(`\x80\x04${body}.`, "latin1");

  test("damage gives a value or a DecodeError", async () => {
    const check = fc.property(damage(pickles), (bytes) => {
      try {
        display(decodeValue({ bytes }));
      } catch (error) {
        expect(error).toBeInstanceOf(DecodeError);
      }
    });
    await fc.assert(check, { ...SEEDED, numRuns: 4000 });
  });

  test("every start of a pickle has a preview", async () => {
    const check = fc.property(fc.constantFrom(...pickles), fc.nat(), (bytes, at) => {
      const start = bytes.subarray(0, 1 + (at % (bytes.length - 1)));
      expect(summarizeValue({ bytes: start, tail: bytes.subarray(-256) }, "k", []).type).not.toBe("unknown");
    });
    await fc.assert(check, { ...SEEDED, numRuns: 2000 });
  });

  test("a list that holds itself is marked", () => {
    expect(display(decodeValue({ bytes: pickle("]\x94h\x00a") }))).toBe("[… (contains itself)]");
  });

  test.each([
    ["doubling 60 times", `K\x01${"2\x86".repeat(60)}`, /expands/],
    ["nesting 100,000 deep", `K\x01${"\x85".repeat(100_000)}`, /nested/],
    ["claiming an exabyte", "\x8e\x00\x00\x00\x00\x00\x00\x00\x10", /ends too early/],
    ["an enormous integer", "\x8b\x00\x00\x10\x00", /integer/],
  ])("%s ends in a note", async (_, body, note) => {
    expect((await opened(pickle(body))).problem).toMatch(note);
  });

  test("a pickle that fills memory ends the decoding process, and the next value is served", async () => {
    await expect(opened(pickle("]".repeat(30_000_000)))).rejects.toThrow(/too much memory/);
    expect((await opened(pickle("K\x01"))).value).toBe(1);
  });
});

test("damaged Parquet gives a frame, a note or a refusal", async () => {
  const frame = RECORDED.find(({ expected }) => expected[0] === "DataFrame");
  const envelope = JSON.parse(String(frame?.bytes));
  const check = fc.property(damage([Buffer.from(envelope.__data__, "hex")]), async (parquet) => {
    const bytes = Buffer.from(JSON.stringify({ ...envelope, __data__: parquet.toString("hex") }));
    expect(summarizeValue({ bytes }, "k", []).type).toMatch(/DataFrame|dict/);
    const outcome = await opened(bytes).then(({ value }) => display(value, { limit: 12 }), String);
    expect(outcome).toMatch(/^DataFrame|^\{|too much memory/);
  });
  await fc.assert(check, { ...SEEDED, numRuns: 200 });
});
