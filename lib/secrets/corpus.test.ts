import { readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { memoryBytes } from "@/features/logs/bytes";
import { readWindow } from "@/features/logs/window";
import { maskedFields } from "@/features/run/masked";
import { FIXTURE_NAMES } from "@/test/airflow/record/fixtures";
import { unpackLogs } from "@/test/support/fixtures";
import { decodeValue } from "../values/decode";
import { display } from "../values/display";
import { parseJson } from "../values/json";
import { pythonLiteral } from "../values/python";
import { HARMLESS_NAMES, HARMLESS_TEXT, HARMLESS_VALUES } from "./fixtures/harmless";
import { BY_FORMAT, IN_TEXT, IN_VALUES, PASSWORDS, SECRET_NAMES, seeded } from "./fixtures/secrets";
import { Masker } from "./masker";
import { jsonMasker } from "./text";
import { maskValue, maskXcom } from "./tree";

type Shown = Record<string, string>;

async function inLog(file: string | Buffer): Promise<string> {
  const { lines } = await readWindow(
    memoryBytes(Buffer.from(file)),
    { after: 0 },
    { masker: new Masker([]) },
  );
  return lines.map(({ message, fields = "" }) => `${message} ${fields}`).join("\n");
}

function asValue(json: string): Shown {
  const bytes = Buffer.from(json);
  const fields = maskedFields({ bytes: Buffer.from(`{"field": ${json}}`) }, new Masker([]));
  return {
    tree: display(maskValue(decodeValue({ bytes }), new Masker([]))),
    // Parsing it proves that masking left it JSON.
    stream: display(parseJson(jsonMasker(new Masker([])).push(json, true))),
    field: fields[0]?.text ?? "",
  };
}

/** In a string, and printed line by line into the log of Airflow 2 and of Airflow 3. */
async function asText(text: string): Promise<Shown> {
  const printed = (record: (line: string) => string) => inLog(`${text.split("\n").map(record).join("\n")}\n`);
  return {
    ...asValue(JSON.stringify({ note: text })),
    "log 2": await printed((line) => `[2026-11-01T00:00:00.000+0000] {logging_mixin.py:190} INFO - ${line}`),
    "log 3": await printed((event) => JSON.stringify({ timestamp: "2026-11-01T00:00:00Z", event })),
  };
}

/** Stored, and printed as JSON, indented JSON and Python. */
async function asStructure(json: string): Promise<Shown> {
  const python = pythonLiteral(parseJson(json)).replace(/"([^"'\\]*)"(?=[,:\]}\n])/g, "'$1'");
  const compact = JSON.stringify(JSON.parse(json));
  const spellings = { json, compact, indented: JSON.stringify(JSON.parse(json), null, 2), python };
  const shown = asValue(json);
  for (const [spelling, text] of Object.entries(spellings))
    for (const [place, seen] of Object.entries(await asText(text))) shown[`${spelling}, ${place}`] = seen;
  return shown;
}

const holding = (shown: Shown, text: string) =>
  Object.entries(shown).flatMap(([place, seen]) => (seen.includes(text) ? `${place}: ${seen}` : []));

test("the corpus has 200 of each kind", () => {
  expect(SECRET_NAMES.length + IN_TEXT.length + IN_VALUES.length + BY_FORMAT.length).toBeGreaterThan(200);
  expect(HARMLESS_NAMES.length + HARMLESS_VALUES.length + HARMLESS_TEXT.length).toBeGreaterThan(200);
});

describe("hidden everywhere", () => {
  /** Both ends, so that hiding a part does not pass. */
  async function expectHidden(template: string, show: (text: string) => Promise<Shown>) {
    for (const secret of PASSWORDS) {
      const shown = await show(template.replace("§", secret));
      expect([...holding(shown, secret.slice(0, 6)), ...holding(shown, secret.slice(-6))]).toEqual([]);
    }
  }

  test.each(IN_TEXT)("%s", (template) => expectHidden(template, asText));
  test.each(IN_VALUES)("%s", (template) => expectHidden(template, asStructure));
  test.each(SECRET_NAMES)("under the name %s", async (name) => {
    await expectHidden(`{"${name}": "§"}`, asStructure);
    for (const template of [`${name}=§`, `${name}: §`, `job --${name} §`])
      await expectHidden(template, asText);
    expect(maskXcom("swordfish", name, new Masker([]))).toBe("***");
  });
  test.each(BY_FORMAT.map((entry, at) => ({ ...entry, at })))("format $at", async ({ text, secret }) => {
    for (const around of [text, `got ${text} back`, `{'x': '${text}'}`])
      expect(holding(await asText(around), secret.slice(-12))).toEqual([]);
  });

  test.each([
    ['{"password": 123456}', "123456"],
    ['{"token": 4711}', "4711"],
    ['["--password", 123456]', "123456"],
    ['{"password": "correct horse battery"}', "battery"],
    ['{"password": "a\\"b]c}d\\\\e,f\'g9z"}', "g9z"],
    ['{"password": "airflow"}', "airflow"],
    [`{"api_tokens": {"${seeded(24)}": true}}`, seeded(24)],
  ])("%s", async (json, secret) => expect(holding(await asStructure(json), secret)).toEqual([]));

  test.each([
    ["password: correct horse battery", "battery"],
    ["login with password: swordfish now", "swordfish"],
    ["job --password swordfish", "swordfish"],
    ["password=p@ss&w0rd,x;y)z9", "z9"],
    ["password=ab(cd)ef9", "ef9"],
    ["Server=db;Password=two words;Encrypt=true", "words"],
    ["PASSWORD 'it''s9z'", "s9z"],
    ["\x1b[1mpassword\x1b[0m=hunter2", "hunter2"],
    ["AccountKey=ab+c/d9z==;Suffix=a", "d9z"],
  ])("%s", async (text, secret) => expect(holding(await asText(text), secret)).toEqual([]));
});

describe("readable everywhere", () => {
  const expectReadable = (shown: Shown) => expect(holding(shown, "***")).toEqual([]);

  test.each(HARMLESS_TEXT)("%s", async (text) => expectReadable(await asText(text)));
  test.each(HARMLESS_VALUES)("%s", async (json) => {
    const masker = new Masker([]);
    maskValue(parseJson(json), masker);
    expect(masker.found).toBe(0);
    expectReadable(await asStructure(json.replace("***", "**")));
  });
  test.each(HARMLESS_NAMES)("under the name %s", async (name) => {
    expectReadable(await asStructure(`{"${name}": "${PASSWORDS[0]}"}`));
    for (const text of [`${name}=x1y2z3`, `${name}: x1y2z3`, `job --${name} x1y2z3`])
      expectReadable(await asText(text));
  });

  test.each([
    ["host=db password=a1b2c3 port=5432", "host=db password=*** port=5432"],
    ["UID=etl;PWD=a1b2c3;Database=shop", "UID=etl;PWD=***;Database=shop"],
    ["https://h/a?token=a1b2c3&page=2", "https://h/a?token=***&page=2"],
    ["f(token='a1', n=1)", "f(token='***', n=1)"],
    [
      "{'credentials': {'user': 'etl', 'password': 'a1'}}",
      "{'credentials': {'user': 'etl', 'password': '***'}}",
    ],
    ["f(token=a1b2c3)", "f(token=***)"],
    ["['load --token a1b2c3', 'next']", "['load --token ***', 'next']"],
    ["{'tokens': ['hunter2', ('hunter2]',)], 'n': 1}", "{'tokens': '***', 'n': 1}"],
    ["user,password,role\netl,a1,admin", "user,password,role\netl,***,admin"],
    ["name=DB_PASSWORD value=a1 name=HOST value=db", "name=DB_PASSWORD value=*** name=HOST value=db"],
    ["api_tokens: [a1, (cut\nThe next line", "api_tokens: ***\nThe next line"],
  ])("what stands around the secret in %s", (text, shown) =>
    expect(maskValue(text, new Masker([]))).toBe(shown),
  );

  test.each(FIXTURE_NAMES)("the logs recorded from %s lose only their made-up secrets", async (name) => {
    const folder = await mkdtemp(join(tmpdir(), "xcom-logs-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    await unpackLogs(name, folder);
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
      file.endsWith(".log"),
    );
    expect(files.length).toBeGreaterThan(40);
    for (const file of files) {
      const log = memoryBytes(readFileSync(join(folder, file)));
      const [masked, plain] = await Promise.all(
        [new Masker([]), undefined].map(
          async (masker) => (await readWindow(log, { after: 0 }, { masker })).lines,
        ),
      );
      const changed = plain?.filter((_, at) => masked?.[at]?.masked);
      expect(changed?.filter((line) => !JSON.stringify(line).includes("made-up"))).toEqual([]);
      expect(JSON.stringify(masked)).not.toContain("made-up");
    }
  });
});
