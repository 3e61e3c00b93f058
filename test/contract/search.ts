import { expect, test } from "vitest";
import { exportXcoms } from "@/features/grid/operations";
import { downloadXcom } from "@/features/value/operations";
import { NO_FILTER } from "@/lib/airflow/filter";
import { parseCondition } from "@/lib/conditions/parse";
import type { Found, Start } from "@/lib/source";
import type { FixtureName } from "../airflow/record/fixtures";
import { context, downloaded } from "../support/context";
import { rowsOf } from "../support/listing";
import type { Via } from "./via";

const SEARCHES: [string, string[]][] = [
  ["녕하", ["korean"]],
  ["ROCKET 🚀", ["emoji"]],
  ["0% of_", ["like_wildcards"]],
  ["1_0", []],
  ['it\'s "QUOTED" \\', ["quotes"]],
  ["2022-01-20T00:00:00+09:00", ["datetime_seoul"]],
  ["9007199254740993", ["big_int", "big_int_nested"]],
  ["made-up", []],
  ["***", []],
];

export function searchContract(name: FixtureName, via: Via = "database"): void {
  // Airflow 2's API gives a datetime as text of its own.
  const searches = SEARCHES.filter(
    ([, [key]]) => !(via === "api" && name.startsWith("2") && key === "datetime_seoul"),
  );
  test.each(searches)("a search for %j finds what the user sees", async (q, keys) => {
    const rows = await rowsOf({ q, dag: "awkward_values", limit: 1 });
    expect(rows.map((row) => row.key)).toEqual(keys);
    for (const { match } of rows) expect(match?.match.toLowerCase()).toBe(q.toLowerCase());
  });

  test("the filter for secrets keeps the rows in which something is masked", async () => {
    const masked = (await rowsOf()).filter(({ preview }) => preview.includes("***"));
    expect(masked.length).toBeGreaterThan(1);
    expect(await rowsOf({ secret: 1, limit: 2 })).toEqual(masked);
    expect(await rowsOf({ secret: 1, q: "no such text" })).toEqual([]);
  });

  if (via === "database")
    test.each([{ search: "9007199254740993" }, { where: [parseCondition("usd > 67000")] }])(
      "a search of the whole table for %j that is out of time at every step loses nothing",
      async (sought) => {
        const { source } = context();
        const scan = { ...sought, filter: NO_FILTER, limit: 1000 };
        const found: Found[] = [];
        const shares: number[] = [];
        let from: Start | undefined;
        do {
          const step = await source.scan({ ...scan, from, deadline: 0 });
          found.push(...step.found);
          from = step.resume && { place: step.resume, backward: false };
          if (from) shares.push((await source.reached(from.place)).share);
        } while (from);
        const unhurried = await source.scan({ ...scan, deadline: Infinity });
        expect(unhurried.found.length).toBeGreaterThan(1);
        expect(found.map(({ row }) => row.id)).toEqual(unhurried.found.map(({ row }) => row.id));
        expect(shares).toEqual(shares.toSorted((a, b) => a - b));
      },
    );

  test("searches and streams a value to its end", async () => {
    const [row, ...others] = await rowsOf({ q: "9999", dag: "payload_sizes" });
    expect([row?.bytes, others]).toEqual([via === "api" ? expect.closeTo(298_890, -4.5) : 298_890, []]);
    const records = JSON.parse(await downloaded(downloadXcom, { id: row?.id }));
    expect([records.length, records.at(-1)]).toEqual([10_000, { suhu: 9999, lembap: 79 }]);
  });

  test("exports every row, exact and masked", async () => {
    const lines = (await downloaded(exportXcoms, { format: "jsonl" })).trimEnd().split("\n");
    expect(lines.flatMap((line) => JSON.parse(line).key ?? [])).toEqual(
      (await rowsOf()).map((row) => row.key),
    );
    const csv = await downloaded(exportXcoms, { dag: "awkward_values" });
    for (const exported of [lines.join(), csv]) {
      expect(exported).toContain("-9007199254740995");
      expect(exported).not.toContain("made-up-");
    }
    expect(csv).toContain(',"""=1+1""",');
  });
}
