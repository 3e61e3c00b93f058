import { expect, test } from "vitest";
import { maskedConf, summarizeValue } from "@/lib/decoding/summary";
import { testWholeValue, valueAsJson } from "@/lib/decoding/whole";
import { Masker } from "@/lib/secrets/masker";
import { RECORDED } from "@/lib/values/fixtures/recorded";
import { CUT_MARK, TEXT_LIMIT, VIEW_LIMIT } from "@/lib/values/limits";
import { chunksOf, collect } from "@/lib/values/stream";
import { mapping } from "@/lib/values/tree";
import { valueContent, valueDownload, valueText } from "./serve";

const MASKED = { key: "k", sensitiveNames: [] };
const source = (bytes: string | Buffer) => () => chunksOf(Buffer.from(bytes));
const pickle = (body: string) => Buffer.from(`\x80\x04${body}.`, "latin1");
const text = (word: string) => `\x8c${String.fromCharCode(word.length)}${word}`;
const SECRET_PICKLE = pickle(`}${text("password")}${text("abc")}s`);

const frame = (kind: string) =>
  RECORDED.find((one) => one.kind === kind && one.expected[0] === "DataFrame")?.bytes as Buffer;

async function download(bytes: string | Buffer, masking: Parameters<typeof valueDownload>[1]) {
  const { extension, chunks } = await valueDownload(source(bytes), masking);
  return { extension, bytes: await collect(chunks) };
}

test.each([
  [`}${text("a")}N\x86K\x01s`, '{("a", null): 1}'],
  [`cos\nsystem\n${text("exit 1")}\x85R`, 'os.system("exit 1")'],
  [`cos\nsystem\n${text("exit 1")}\x85R0K\x01`, '[os.system("exit 1"), 1]'],
  [`cshop\nOrder\n)\x81}${text("api_key")}K\x01sb`, 'Order(api_key="***")'],
  ['C\x11{"password": "x"}', 'b"{\\"password\\": \\"***\\"}"'],
])("the pickle %j is shown as %s", async (body, shown) => {
  expect((await valueText(source(pickle(body)), MASKED)).text).toBe(shown);
});

test("a pickle cut inside a secret's own tuple does not show the rest of it", () => {
  const bytes = pickle(`}(${text("token")}${text("user")}${text("abc")}X\xff\xff\x00\x00long`);
  expect(summarizeValue({ bytes, tail: Buffer.from("u.") }, "k", []).preview).toBe('{"token": "***", …: …}');
});

test("a pickled conf is masked", () => {
  expect(maskedConf({ bytes: SECRET_PICKLE }, new Masker([]))).toEqual(mapping(["password"], ["***"]));
});

test("a download is exact when revealed or clean, and masked otherwise", async () => {
  const json = '{"n":  1.0, "Secret": {"a": [1]}, "s": "\\ud55c"}';
  expect(String((await download(json, MASKED)).bytes)).toBe('{"n":  1.0, "Secret": "***", "s": "\\ud55c"}');
  expect(String((await download(json, null)).bytes)).toBe(json);
  expect(String((await download("1", { ...MASKED, key: "token" })).bytes)).toBe('"***"');
  expect(await download(SECRET_PICKLE, null)).toEqual({ extension: "pickle", bytes: SECRET_PICKLE });
  expect(String((await download(SECRET_PICKLE, MASKED)).bytes)).toBe('{"password": "***"}');
  expect((await download(frame("json"), MASKED)).bytes).toEqual(frame("json"));
  await expect(download(SECRET_PICKLE.subarray(0, -1), MASKED)).rejects.toThrow(/cannot be masked/);
});

test.each(["json", "pickle 4"])(
  "a sensitive column of a DataFrame in %s is masked everywhere",
  async (kind) => {
    const masking = { key: "k", sensitiveNames: ["label"] };
    const outputs = [
      (await valueText(source(frame(kind)), masking)).text,
      String(await collect((await valueContent(source(frame(kind)), masking, false)).chunks)),
      String((await download(frame(kind), masking)).bytes),
      await valueAsJson(frame(kind), "k", ["label"]),
    ];
    for (const output of outputs) {
      expect(output).toContain("9007199254740993");
      expect(output).not.toMatch(/한글|50415231/);
    }
  },
);

test("damaged Parquet gives a note, and its bytes stay hidden", async () => {
  const damaged = String(frame("json")).replace(/[\dA-F]{40}"/, '"');
  expect(String(await collect((await valueContent(source(damaged), MASKED, false)).chunks))).toMatch(
    /Parquet data is damaged/,
  );
  expect(String((await download(damaged, MASKED)).bytes)).toContain('"__data__": "***"');
});

test("long values are cut where the limits say, and still searched whole", async () => {
  const long = `{"__data__": [${"12345, ".repeat(100_000)}"끝"], "__version__": 1, "__classname__": "builtins.tuple"}`;
  const cut = await valueText(source(long), MASKED);
  expect([cut.text.slice(0, 8), cut.text.length, cut.truncated]).toEqual(["(12345, ", TEXT_LIMIT + 1, true]);
  expect((await testWholeValue(Buffer.from(long), "k", { search: "끝" }, []))?.match?.after).toBe('")');

  const { chunks } = await valueContent(source(Buffer.alloc(VIEW_LIMIT + 1, "1")), null, false);
  expect(String((await collect(chunks)).subarray(-1))).toBe(CUT_MARK);
});

test("export is valid JSON with every digit", async () => {
  expect(await valueAsJson(Buffer.from('[9007199254740993, 1.0, NaN, {"token": 1}]'), "k", [])).toBe(
    '[9007199254740993, 1.0, "NaN", {"token": "***"}]',
  );
});

test("search sees a DataFrame's cells, but not a masked column's", async () => {
  expect((await testWholeValue(frame("json"), "k", { search: "한글" }, []))?.match?.match).toBe("한글");
  expect(await testWholeValue(frame("json"), "k", { search: "한글" }, ["label"])).toBeNull();
});
