import * as fc from "fast-check";
import { expect, test } from "vitest";
import { testValue } from "@/lib/decoding/value-test";
import { searchTerms } from "./search-terms";

const lowerAscii = (text: string) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
const pythonJson = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

test("never rules out a value in which the search would find its text", async () => {
  const letters = fc.array(fc.constantFrom(..."aZ09 %_\"'\\/\n:,éÉßΣσςЖж한🚀"), {
    minLength: 1,
    maxLength: 12,
  });
  const cases = fc.constantFrom("toString", "toUpperCase", "toLowerCase");
  await fc.assert(
    fc.property(letters, fc.nat(4), cases, fc.boolean(), (chosen, start, recase, escaped) => {
      const json = `{"k": ${JSON.stringify(chosen.join(""))}}`;
      const stored = escaped ? pythonJson(json) : json;
      const needle = chosen.slice(start).join("")[recase]();
      fc.pre(
        needle !== "" && testValue({ bytes: Buffer.from(stored) }, "key", { search: needle }, []) !== null,
      );
      for (const term of searchTerms(needle)) {
        expect(term.some((fragment) => lowerAscii(stored).includes(lowerAscii(fragment)))).toBe(true);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
