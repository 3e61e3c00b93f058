import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_LINE_BYTES } from "@/features/logs/blocks";
import { memoryBytes } from "@/features/logs/bytes";
import { downloadLog } from "@/features/logs/download";
import { searchLog } from "@/features/logs/search";
import { readWindow } from "@/features/logs/window";
import { learnSecrets, summarizeValue } from "../decoding/summary";
import { testValue } from "../decoding/value-test";
import { parseJson } from "../values/json";
import { IN_VALUES, privateKey, seeded } from "./fixtures/secrets";
import { KnownSecrets } from "./known";
import { Masker } from "./masker";
import { jsonMasker, maskText } from "./text";
import { maskValue } from "./tree";

const SEEDED = { seed: 7, numRuns: 400 };
const SECRET = "hunter2";

function streamed(text: string, size: number): string {
  const masker = jsonMasker(new Masker([]));
  let output = "";
  for (let at = 0; at < text.length; at += size) output += masker.push(text.slice(at, at + size), false);
  return output + masker.push("", true);
}

const { holder } = fc.letrec((tie) => ({
  holder: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom<unknown>(
      ...IN_VALUES.map((json) => JSON.parse(json.replace("§", SECRET))),
      { token: [SECRET, { a: `]"${SECRET}` }] },
      `s3://u:${SECRET}@h/`,
    ),
    fc.tuple(fc.jsonValue({ maxDepth: 1 }), tie("holder"), fc.string()),
    fc.record({ before: fc.string(), inner: tie("holder") }),
    tie("holder").map((inner) => JSON.stringify(inner)),
  ),
}));

describe("a stream", () => {
  test("hides the same as the tree", async () => {
    const check = fc.property(holder, fc.integer({ min: 1, max: 40 }), (value, size) => {
      const text = JSON.stringify(value, null, size % 3);
      expect(streamed(text, size)).not.toContain(SECRET);
      expect(parseJson(streamed(text, size))).toEqual(maskValue(parseJson(text), new Masker([])));
    });
    await fc.assert(check, SEEDED);
  });

  test("hides the same wherever a long text is split", async () => {
    const text = JSON.stringify(await fc.sample(holder, { seed: 3, numRuns: 4000 }), null, 1);
    const whole = streamed(text, text.length);
    expect(text.length).toBeGreaterThan(500_000);
    expect(whole.indexOf(SECRET)).toBe(-1);
    for (const size of [997, 65_521, 70_001]) expect(streamed(text, size) === whole).toBe(true);
  });

  const long = 'a"]\\한'.repeat(400_000);
  test.each<[string, unknown, unknown]>([
    ["string", { password: long, n: 1 }, { password: "***", n: 1 }],
    ["list", [{ api_tokens: [long, { a: [long] }] }, "token=a1"], [{ api_tokens: "***" }, "token=***"]],
    ["entry", { name: "DB_PASSWORD", value: long, n: 1 }, { name: "DB_PASSWORD", value: "***", n: 1 }],
    ["argument", ["--token", long, "-v"], ["--token", "***", "-v"]],
    ["harmless string", [long, { token: 1 }], [long, { token: "***" }]],
  ])("copes with a %s too long to hold", (_, value, shown) => {
    for (const size of [65_521, 65_536])
      expect(streamed(JSON.stringify(value), size) === JSON.stringify(shown)).toBe(true);
  });

  test("masks the inside of a string too long to hold", () => {
    const token = `gh${"p"}_${seeded(36)}`;
    const records = Array.from({ length: 20_000 }, (_, id) => ({
      id,
      password: SECRET,
      note: `${token} 한`,
    }));
    for (const inner of [
      JSON.stringify(records),
      records.map(({ note }) => `pwd=${SECRET} ${note}`).join("\n"),
    ]) {
      const shown = inner.replaceAll(SECRET, "***").replaceAll(token, "***");
      expect(JSON.parse(streamed(JSON.stringify(inner), 65_521)) === shown).toBe(true);
    }
  });
});

test("a secret stays hidden wherever a long value is cut", async () => {
  // A name after its value is not there to be read, and under a doubtful name a secret's start is a plain word.
  const check = fc.property(holder, (value) => {
    const bytes = Buffer.from(JSON.stringify(value));
    fc.pre(!/\{\\*"(value|ParameterValue|auth|tokens|storage_options)\\*":|kwargs/.test(String(bytes)));
    for (let end = 1; end < Math.min(bytes.length, 300); end++) {
      const { preview } = summarizeValue(
        { bytes: bytes.subarray(0, end), tail: bytes.subarray(-8) },
        "k",
        [],
      );
      expect(preview).not.toContain(SECRET.slice(0, 5));
    }
  });
  await fc.assert(check, { ...SEEDED, numRuns: 100 });
});

test("a preview hides a value whose name may be in the part that was not read", () => {
  const start = (text: string) =>
    summarizeValue({ bytes: Buffer.from(text), tail: Buffer.from("}") }, "k", []).preview;
  expect(start('{"value": "hunter2", "note": "long')).toBe('{"value": "***", "note": "long…"}');
  expect(start('{"name": "HOST", "value": "db1234", "note": "long')).toContain("db1234");
  expect(start('{"value": [{"id": "a1b2c3"}, ')).toContain("a1b2c3");
});

test("text and tree agree on any jumble of names and signs", async () => {
  const pieces = fc.constantFrom(
    ...`password token name value --token a1b2c3d4 = : , ; ( ) [ ] { } ' " \\ < > @ ://`.split(" "),
    " ",
    "\n",
  );
  const check = fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
    const json = JSON.stringify([parts.join(""), { [parts.slice(0, 2).join("")]: parts.slice(2) }]);
    expect(parseJson(streamed(json, 7))).toEqual(maskValue(parseJson(json), new Masker([])));
  });
  await fc.assert(check, { ...SEEDED, numRuns: 3000 });
});

test.each([
  "://a:",
  '"',
  "\\",
  "a=",
  "'a': ",
  '\\"',
  "token= ",
  "Aa",
  "://",
  "key",
  "'token', ",
  "curl ",
  "eyJ",
  "eJ",
])("a megabyte of %s is left whole", (unit) => {
  const text = unit.repeat(1_000_000 / unit.length);
  expect(maskText(text, new Masker([])) === text).toBe(true);
});

test("added names count at the start or end of a word, in any script", () => {
  const shown = (json: string) =>
    summarizeValue({ bytes: Buffer.from(json) }, "k", [" PIN ", "", "비밀"]).preview;
  expect(shown('{"cardPin": 1, "pins": 2, "shipping": 3}')).toBe(
    '{"cardPin": "***", "pins": "***", "shipping": 3}',
  );
  expect(shown(JSON.stringify('{"\\ube44\\ubc00": "a"}'))).toContain("***");
});

describe("compressed text", () => {
  const stored = (text: string) => ({
    bytes: Buffer.from(JSON.stringify(gzipSync(text).toString("base64"))),
  });

  test("with a secret is given unpacked and masked", () => {
    expect(summarizeValue(stored('{"city": "Seoul", "token": "a1"}'), "k", []).preview).toBe(
      JSON.stringify('(base64 of gzip, unpacked to be masked) {"city": "Seoul", "token": "***"}'),
    );
  });

  test("that expands too far to be checked is hidden", () => {
    expect(summarizeValue(stored(" ".repeat(50_000_000)), "k", []).preview).toBe('"***"');
  });
});

describe("known secrets", () => {
  function knowing(xcoms: Record<string, unknown>): Masker {
    const known = new KnownSecrets();
    const learner = new Masker([], { learn: known.add });
    for (const [key, value] of Object.entries(xcoms))
      learnSecrets(Buffer.from(JSON.stringify(value)), key, learner);
    return new Masker([], { known });
  }

  test("are blanked however a log spells them", () => {
    const masker = knowing({
      password: "it's a\\b/c 9",
      db: { url: "pg://etl:in-url-1@db", env: [{ value: "in-entry-2", name: "TOKEN" }], passcode: 492817 },
      headers: "{'Authorization': 'Bearer in-text-3'}",
    });
    for (const printed of [
      "it's a\\b/c 9",
      "it\\'s a\\\\b/c 9",
      "it%27s+a%5Cb%2Fc+9",
      "in-url-1",
      "in-entry-2",
      "492817",
      "in-text-3",
    ])
      expect(maskText(`got ${printed}.`, masker)).toBe("got ***.");
  });

  test("are never plain words, or what stands beside a secret", () => {
    const masker = knowing({
      stg_tokens_status: "success",
      token: "pending",
      password: "airflow",
      credentials: { user: "etl_1", region: "eu-west-1", until: "2026-11-01", n: 12345, key: "a1b2c3" },
    });
    const line = "success pending airflow etl_1 eu-west-1 2026-11-01 12345";
    expect(maskText(`${line} a1b2c3`, masker)).toBe(`${line} ***`);
  });

  test("may be half a million, that start alike and overlap", () => {
    const known = new KnownSecrets();
    for (let count = 0; count < 500_000; count++) known.add(`tok_${count}_x`);
    known.add("x-and-more1");
    expect(maskText("tok_499999_x-and-more1 tok_500000_x", new Masker([], { known }))).toBe(
      "*** tok_500000_x",
    );
  });
});

describe("a log", () => {
  const reading = { masker: new Masker([]) };
  const record = (event: string) => `${JSON.stringify({ timestamp: "2026-11-01T00:00:00Z", event })}\n`;

  test("hides a secret that spans two pieces of a very long line", async () => {
    const secret = seeded(40);
    for (const shift of [-30, -12, 0]) {
      // Pieces are cut at powers of two from the line's start, and at a block's length from its end.
      const text = `${".".repeat(2 * MAX_LINE_BYTES + shift)} token=${secret} ${".".repeat(32_768 - 30 - shift)}`;
      const log = memoryBytes(Buffer.from(text));
      const download = await new Response(downloadLog(log, { format: "file", ...reading })).text();
      const windows = [await readWindow(log, {}, reading), await readWindow(log, { after: 0 }, reading)];
      for (const shown of [
        download,
        ...windows.map(({ lines }) => lines.map((line) => line.message).join("")),
      ])
        expect(shown.replace(/[.*]+/g, "")).toMatch(/^( token= ?)?$/);
    }
  });

  test("hides the rest of a key whose first line is before the window", async () => {
    const { text, secret } = privateKey("RSA ");
    const file = text.split("\n").map(record).join("");
    const { lines } = await readWindow(
      memoryBytes(Buffer.from(file)),
      { after: file.indexOf(secret) },
      reading,
    );
    expect(lines.map(({ message }) => message)).toEqual(["***", "***", "***"]);
  });

  test("has no match for the mask, but one for stars that the task printed", async () => {
    const log = memoryBytes(Buffer.from(record("token=a1 *** x") + record("***")));
    expect((await searchLog(log, "***", 0, reading)).matches).toEqual([record("token=a1 *** x").length]);
  });
});

test("a search for the mask finds no masked value, and the filter finds only those", () => {
  const passes = (json: string, asked: object, key = "k") =>
    testValue({ bytes: Buffer.from(json) }, key, asked, []) !== null;
  for (const search of ["***", "*", '"*']) expect(passes('{"token": "a1"}', { search })).toBe(false);
  expect(passes('"a1"', { search: "***" }, "token")).toBe(false);
  expect(passes('{"rating": "***"}', { search: "***" })).toBe(true);
  expect(passes('{"token": "a1"}', { secret: true })).toBe(true);
  expect(passes('{"token": "***", "max_tokens": 5}', { secret: true })).toBe(false);
});
