import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inGroups } from "@/lib/groups";
import type { Listing } from "./calls";
import { ValueCutter, valueOffset } from "./value-member";
import { walk } from "./walk";

test("any value is cut out of an answer with every character, however that is spaced and split", async () => {
  const answers = fc.record({
    key: fc.oneof(fc.string({ unit: "grapheme" }), fc.constant('","value":')),
    value: fc.jsonValue(),
  });
  await fc.assert(
    fc.property(
      answers,
      fc.constantFrom(0, 2),
      fc.integer({ min: 1, max: 9 }),
      fc.boolean(),
      (answer, indent, size, isLast) => {
        const sent = Buffer.from(
          JSON.stringify({ map_index: -1, ...answer, ...(!isLast && { after: [1] }) }, null, indent),
        );
        const cutter = new ValueCutter();
        const pieces = inGroups([...sent.subarray(valueOffset(sent))], size).map((piece) =>
          cutter.push(Uint8Array.from(piece)),
        );
        const spaced = JSON.stringify(answer.value).replace(
          /("(?:[^"\\]|\\.)*")|[,:]/g,
          (mark, text) => text ?? `${mark} `,
        );
        expect([String(Buffer.concat(pieces)), cutter.hasEnded]).toEqual([spaced, true]);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("digits pass as they are", () => {
  const cut = new ValueCutter().push(Buffer.from("[9007199254740993,1.0,NaN]}"));
  expect(String(cut)).toBe("[9007199254740993, 1.0, NaN]");
});

const changes = fc.array(fc.record({ added: fc.nat(30), removed: fc.nat(2) }));

test("a walk meets each item once, while newer ones come and go and whatever Airflow's page size", async () => {
  await fc.assert(
    fc.property(
      fc.nat(400),
      fc.constantFrom(3, 7, 100),
      changes,
      fc.boolean(),
      async (length, most, between, backward) => {
        const original = Array.from({ length }, (_, at) => `item ${at}`);
        const [newer, pending] = [[] as string[], [...between]];
        const list: Listing<string> = {
          nameOf: String,
          async page(offset, limit) {
            const all = [...newer, ...original];
            return { items: all.slice(offset, offset + Math.min(limit, most)), total: all.length };
          },
        };
        const met: string[] = [];
        for await (const { listed } of walk(list, { backward, firstPage: 5 })) {
          met.push(...listed.map(({ item }) => item));
          const { added = 0, removed = 0 } = pending.pop() ?? {};
          newer.splice(
            0,
            removed,
            ...Array.from({ length: added }, (_, at) => `new ${pending.length} ${at}`),
          );
        }
        expect(met.filter((item) => item.startsWith("item"))).toEqual(
          backward ? original.toReversed() : original,
        );
      },
    ),
    { seed: 1 },
  );
});

test("a walk goes on from where a deleted item stood", async () => {
  const list: Listing<string> = {
    nameOf: String,
    page: async (offset) => ({ items: ["a", "c", "d"].slice(offset), total: 3 }),
  };
  const first = async (backward: boolean) =>
    (await walk(list, { from: { name: "b", offset: 1 }, backward }).next()).value?.listed.map(
      ({ item }) => item,
    );
  expect([await first(false), await first(true)]).toEqual([["c", "d"], ["a"]]);
});
