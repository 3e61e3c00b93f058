import { expect, test } from "vitest";
import { csvLine } from "./csv";

test("quotes separators, quotes and line breaks", () => {
  expect(csvLine(["a,b", 'say "hi"', "x\ny", "한글", "", "a;=1"])).toBe(
    '"a,b","say ""hi""","x\ny",한글,,"a;=1"\r\n',
  );
});

test.each(["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "-Infinity"])("%s stays text", (cell) => {
  expect(csvLine([cell])).toBe(`'${cell}\r\n`);
});

test.each(["-1", "-1.5", "-2e-7", "9007199254740993"])("%s stays a number", (cell) => {
  expect(csvLine([cell])).toBe(`${cell}\r\n`);
});
