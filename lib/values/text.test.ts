import { expect, test } from "vitest";
import { isReference, splitLinks, textBlocks } from "./text";

test("only http and https addresses are links", () => {
  expect(splitLinks("see (https://example.com/a?b=1). javascript:alert(1) data:text/html,x")).toEqual([
    "see (",
    "https://example.com/a?b=1",
    "). javascript:alert(1) data:text/html,x",
  ]);
});

test("paths and URIs are references; web addresses and prose are not", () => {
  const texts = ["s3://bucket/key", "/data/out.csv", "https://example.com", "and/or", "/help"];
  expect(texts.filter(isReference)).toEqual(["s3://bucket/key", "/data/out.csv"]);
});

test("blocks join up to the text and split no character", () => {
  const text = `a${"😀".repeat(20_000)}\n${"word ".repeat(9000)}`;
  const blocks = textBlocks(text);
  expect(blocks.join("")).toBe(text);
  expect(blocks.filter((block) => /[\ud800-\udbff]$/.test(block))).toEqual([]);
});
