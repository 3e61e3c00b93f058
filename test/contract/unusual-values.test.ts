import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { exportXcoms } from "@/features/grid/operations";
import { context, disconnect, downloaded } from "../support/context";
import { execute } from "../support/fixtures";
import { withFixture } from "../support/in-process";
import { pageOf, rowsOf } from "../support/listing";

const fixture = withFixture("3.3-postgres");

/** The embedded database takes one connection at a time. */
async function store(key: string, json: string): Promise<void> {
  await disconnect();
  await execute(fixture().databaseUrl, `update xcom set value = ${json} where key = '${key}'`);
}
const literal = (value: unknown) => `'${JSON.stringify(value)}'`;

test.each([
  ["compressed text", gzipSync('{"city": "Trondheim"}').toString("base64"), "trondheim"],
  ["escaped JSON", '{"city": "\\uc11c\\uc6b8"}', "서울"],
])("a search finds what %s inside a string decodes to", async (_, value, q) => {
  await store("korean", literal(value));
  expect((await rowsOf({ q, dag: "awkward_values" })).map((row) => row.key)).toEqual(["korean"]);
});

test("the largest values are ranked by their size, not by how well they compress", async () => {
  await store("korean", "to_jsonb(repeat('a', 900000))");
  await store("emoji", literal(randomBytes(200_000).toString("hex")));
  for await (const step of context().source.fast.countStorage?.() ?? []) {
    if ("report" in step)
      expect(step.report.largest.slice(0, 2)).toMatchObject([
        { key: "korean", bytes: 900_002 },
        { key: "emoji", bytes: 400_002 },
      ]);
  }
  expect.assertions(1);
});

test("a search's export leaves out a row that was too large to search", async () => {
  await store("korean", "to_jsonb('rocket' || repeat('a', 40000000))");
  const search = { q: "rocket", dag: "awkward_values" };
  await store("emoji", literal("rocket"));
  expect((await pageOf(search)).unsearched).toMatchObject([{ key: "korean" }]);
  const lines = (await downloaded(exportXcoms, { ...search, format: "jsonl" })).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).key)).toEqual(["emoji"]);
});
