/** What Postgres is asked to do itself must change no answer. */
import { beforeAll, expect, test } from "vitest";
import { listXcoms } from "@/features/grid/operations";
import { runGraph } from "@/features/run/operations";
import { downloadXcom } from "@/features/value/operations";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { Scan, Start } from "@/lib/source";
import { call, context, downloaded } from "../support/context";
import { execute } from "../support/fixtures";
import { withFixture } from "../support/in-process";
import { pagesOf, rowsOf } from "../support/listing";

const envelope = (type: string, data: string) =>
  `{"__classname__": "${type}", "__version__": 1, "__data__": ${data}}`;
const PARTS = [
  ...["0", "1", "1.0", "-1", "7", "1e3", "9007199254740993", "true", "false", "null"],
  ...['""', '"7"', '"ok"', '"OK"', '"NaN"', '"é"', '"2026-01-02T03:04:05+09:00"', '"{\\"n\\": 7}"'],
  ...["[]", "[7]", '[1, "ok"]', "[[7]]", "[true]", "[null, 7]", "{}", '{"7": 1}', '{"n": 7}', '{"0": 7}'],
  envelope("decimal.Decimal", '"7"'),
  envelope("builtins.tuple", "[7, 1]"),
];
const VALUES = [...PARTS, ...PARTS.map((part) => `{"n": ${part}}`)];
const LITERALS = ["1", "7", "0.5", "True", "None", '"ok"', '"7"', '"2026-01-01T18:04:05Z"'];
const CONDITIONS = ["n", "value", "n[0]", "value[-1]", "n.n", "len(n)"].flatMap((field) => [
  ...LITERALS.flatMap((literal) => ["==", "!="].map((test) => `${field} ${test} ${literal}`)),
  ...["< 2", ">= 7", '> "a"', 'in [1, "ok"]', "not in [7]"].map((test) => `${field} ${test}`),
  ...(field.startsWith("len") ? [] : ["7 in", "1 not in", '"o" in'].map((test) => `${test} ${field}`)),
]);
const WIDE = 2500;

const fixture = withFixture("3.3-postgres");
beforeAll(() => {
  const add = (dag: string, rows: string) => `
    insert into xcom (dag_run_id, dag_id, run_id, task_id, map_index, timestamp, key, value)
    select dag_run_id, dag_id, run_id, task_id, map_index, timestamp, added.* from
      (select * from xcom where dag_id = '${dag}' order by dag_run_id desc limit 1) model, (${rows}) added;`;
  const numbers = "(select jsonb_agg(md5(n::text)) from generate_series(1, 20000) n)";
  return execute(
    fixture().databaseUrl,
    add("dag_xcom", `values ${VALUES.map((json, n) => `('added_${n}', '${json}'::jsonb)`)}`) +
      add("payload_sizes", `select 'long_list', ${numbers}`) +
      add(
        "price_tracking",
        `select 'wide_' || n, to_jsonb(repeat('x', 1500) || n) from generate_series(1, ${WIDE}) n`,
      ),
  );
});

test("a condition keeps the same rows whether or not the database tests it first", async () => {
  const { source } = context();
  const untested = { ...source, scan: (scan: Scan) => source.scan({ ...scan, where: undefined }) };
  let matched = 0;
  for (const where of CONDITIONS) {
    const keysBy = async (via: typeof source) =>
      (await call(listXcoms, { where, dag: "dag_xcom", limit: 100 }, { source: via })).rows.map(
        ({ key }) => key,
      );
    const expected = await keysBy(untested);
    expect(await keysBy(source), where).toEqual(expected);
    matched += expected.length;
  }
  expect(matched).toBeGreaterThan(500);
});

test("a search that is out of time at every step splits a wide run, and loses nothing", async () => {
  const scan = { filter: { ...NO_FILTER, dag: exactly("price_tracking") }, search: "x249", deadline: 0 };
  const steps: string[][] = [];
  let from: Start | undefined;
  do {
    const { found, resume } = await context().source.scan({ ...scan, from, limit: 100 });
    steps.push(found.map(({ row }) => row.key));
    from = resume && { place: resume, backward: false };
  } while (from);
  expect(steps.length).toBeGreaterThan(5);
  expect(steps.flat().filter((key) => key.startsWith("wide"))).toEqual([
    "wide_249",
    ...Array.from({ length: 10 }, (_, n) => `wide_249${n}`),
  ]);
});

test("a long list whose start is sent early arrives whole", async () => {
  const [row] = await rowsOf({ key: "long_list" });
  const items = JSON.parse(await downloaded(downloadXcom, { id: row?.id }));
  expect([row?.bytesEstimated, items.length, new Set(items).size]).toEqual([true, 20_000, 20_000]);
});

test("a run's first screen leaves only a large run uncounted", async () => {
  for (const [dag, key, uncounted] of [
    ["price_tracking", "wide_1", true],
    ["payload_sizes", "long_list", undefined],
  ] as const) {
    const run = (await pagesOf({ dag, key }))[0]?.rows[0]?.runId;
    const [brief, full] = [await call(runGraph, { dag, run, brief: 1 }), await call(runGraph, { dag, run })];
    expect([brief.uncounted, full.uncounted]).toEqual([uncounted, undefined]);
    if (!uncounted) expect(brief).toEqual(full);
  }
});
