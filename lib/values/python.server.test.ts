import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { decodeValue } from "./decode";
import { RECORDED } from "./fixtures/recorded";
import { pythonLiteral } from "./python";

/** Prints each literal that does not equal what its pickle holds. */
const COMPARE = `
import base64, datetime, decimal, json, pickle, sys, uuid, zoneinfo
for literal, stored in json.load(sys.stdin):
    if eval(literal) != pickle.loads(base64.b64decode(stored)):
        print(literal)
`;

test("Python evaluates each literal to the value that was pickled", () => {
  // These need more than the standard library, and NaN equals nothing.
  const plain = RECORDED.filter(
    ({ kind, bytes, expected }) =>
      kind !== "json" &&
      !/numpy|pandas|pendulum|__main__|NaN/.test(bytes.toString("latin1") + JSON.stringify(expected)),
  );
  const cases = plain.map(({ bytes }) => [pythonLiteral(decodeValue({ bytes })), bytes.toString("base64")]);
  expect(cases.length).toBeGreaterThan(80);
  expect(execFileSync("python3", ["-c", COMPARE], { input: JSON.stringify(cases), encoding: "utf8" })).toBe(
    "",
  );
});
