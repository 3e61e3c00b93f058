/** The recorded fixtures fit in one batch of runs. This grows them until every way of finding runs is taken. */

import { beforeAll, describe, expect, test, vi } from "vitest";
import { fill } from "@/bench/fill";
import type { Plan } from "@/bench/shapes";
import { countXcoms, suggest } from "@/features/grid/operations";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { Start } from "@/lib/source";
import type { ParamChanges } from "@/lib/url";
import { call, configure, context } from "../support/context";
import { withFixture } from "../support/in-process";
import { historyPages, pagesOf, rowsOf } from "../support/listing";

const RUNS = 7000;
const kinds = ["common", "scarce", "ancient"].map((name) => [
  { taskId: `${name}_task`, width: 0, keys: [[`${name}_key`, "id"]] },
]) as Plan["kinds"];
const runs = Array.from({ length: RUNS }, (_, n) => ({
  pk: 1001 + n * 2,
  dagId: n < 40 ? "zz_dormant" : `zz_${n % 7 === 0 ? n % 3 : "busy"}`,
  runId: `run_${n}`,
  at: Date.parse("2020-01-01") / 1000 + n * 3600,
  kind: n < 60 ? 2 : Number(n % 401 === 0),
}));
/** Made last, but due among the others. */
const BACKFILLED = [3, 1, 2].map((day, n) => ({
  pk: 20_001 + n,
  dagId: "zz_backfilled",
  runId: `day_${day}`,
  at: Date.parse(`2021-12-0${day}`) / 1000,
  kind: 0,
}));

type Run = (typeof runs)[number];
const CASES: [ParamChanges, (run: Run, n: number) => boolean][] = [
  [{ dag: "zz_dormant" }, (run) => run.dagId === "zz_dormant"],
  [{ dag_has: ["DORM", "zz_1"] }, (run) => ["zz_dormant", "zz_1"].includes(run.dagId)],
  [{ task: "scarce_task" }, (run) => run.kind === 1],
  [{ task_has: "ancient", dag: "zz_busy" }, (run) => run.kind === 2 && run.dagId === "zz_busy"],
  [{ key: ["scarce_key", "ancient_key"] }, (run) => run.kind > 0],
  [{ key_has: "CIENT" }, (run) => run.kind === 2],
  [{ run: ["run_3", "run_6999"] }, (_, n) => n === 3 || n === 6999],
  [{ run_has: "n_12" }, (_, n) => String(n).startsWith("12")],
  [{ logical_from: "2020-01-02", logical_to: "2020-01-04" }, (_, n) => n >= 24 && n < 96],
  [{ pushed_to: "2020-01-02" }, (_, n) => n < 48],
  [{ q: "JOB_", task: "scarce_task" }, (run) => run.kind === 1],
];

describe.each(["3.1-postgres", "3.4-sqlite"])("%s with thousands of runs", (name) => {
  const fixture = withFixture(name);
  beforeAll(async () => {
    const { databaseUrl, embedded } = fixture();
    await fill(databaseUrl, { kinds, runs: [...runs, ...BACKFILLED] }, embedded);
    configure({ databaseUrl, embedded });
  });

  test.each(CASES)("finds exactly the rows of %j, both ways", async (params, wanted) => {
    const expected = runs
      .filter(wanted)
      .map((run) => run.runId)
      .reverse();
    const forward = await pagesOf({ ...params, limit: 30 });
    const runIds = (pages: typeof forward) => pages.flatMap((page) => page.rows.map((row) => row.runId));
    expect(runIds(forward)).toEqual(expected);
    const last = forward.findLast((page) => page.rows.length > 0);
    const back = last?.previous
      ? await pagesOf({ ...params, limit: 30, cursor: last.previous }, "previous")
      : [];
    expect(runIds([...back, ...(last ? [last] : [])])).toEqual(expected);
    // Its time limit is held still, so that a slow machine cannot turn the count into a lower bound.
    vi.spyOn(performance, "now").mockReturnValue(0);
    expect(await call(countXcoms, params)).toEqual({ count: expected.length, accuracy: "exact" });
  });

  test("a scan that runs out of time after every batch still loses nothing", async () => {
    const filter = { ...NO_FILTER, key: exactly("scarce_key") };
    const found: string[] = [];
    let from: Start | undefined;
    let steps = 0;
    do {
      const step = await context().source.scan({ filter, from, limit: 1000, deadline: 0 });
      found.push(...step.found.map(({ row }) => row.runId));
      from = step.resume && { place: step.resume, backward: false };
      steps++;
    } while (from);
    expect(steps).toBeGreaterThan(10);
    expect(found).toEqual(
      runs
        .filter((run) => run.kind === 1)
        .map((run) => run.runId)
        .reverse(),
    );
  });

  test("a rare value is found in the whole table, on Postgres without visiting every run", async () => {
    const found: string[] = [];
    let from: Start | undefined;
    let steps = 0;
    const [oldest] = await rowsOf({ run: "run_0" });
    const scan = { filter: NO_FILTER, search: oldest?.preview };
    do {
      const step = await context().source.scan({ ...scan, from, limit: 100, deadline: 0 });
      found.push(...step.found.flatMap(({ row }) => (row.dagId.startsWith("zz") ? row.runId : [])));
      from = step.resume && { place: step.resume, backward: false };
      steps++;
    } while (from);
    expect(found).toEqual(["run_0"]);
    if (name.endsWith("postgres")) expect(steps).toBeLessThan(10);
  });

  test("history is in the order in which runs were due, on any page", async () => {
    const series = { dag: "zz_backfilled", task: "common_task", key: "common_key" };
    for (const limit of [1, 50]) {
      const rows = (await historyPages({ ...series, limit })).flatMap((page) => page.rows);
      expect(rows.map((row) => row.runId)).toEqual(["day_3", "day_2", "day_1"]);
      expect(rows.map((row) => row.previousId)).toEqual([rows[1]?.id, rows[2]?.id, null]);
    }
  });

  test("the last runs due are found among nearby runs, and far back", async () => {
    const { source } = context();
    for (const dagId of ["zz_busy", "zz_dormant"]) {
      const expected = runs.filter((run) => run.dagId === dagId).map((run) => run.runId);
      const [before] = (await source.runsByDue({ dagId, runId: expected.at(-3), limit: 1 })).rows;
      const { rows } = await source.runsByDue({ dagId, before, limit: 30 });
      expect(rows.map((run) => run.runId)).toEqual(expected.slice(-33, -3).reverse());
    }
  });

  test("history finds a rare key among thousands of runs", async () => {
    const pages = await historyPages({ dag: "zz_busy", task: "scarce_task", key: "scarce_key", limit: 5 });
    const expected = runs.filter((run) => run.kind === 1 && run.dagId === "zz_busy").reverse();
    expect(pages.flatMap((page) => page.rows.map((row) => row.runId))).toEqual(
      expected.map((run) => run.runId),
    );
  });

  test("suggests names that were last used long ago", async () => {
    expect((await call(suggest, { field: "dag", text: "zz_d" })).names).toEqual(["zz_dormant"]);
    expect((await call(suggest, { field: "task", text: "ancient" })).names).toEqual(["ancient_task"]);
    expect((await call(suggest, { field: "key", text: "ancient" })).names).toEqual(["ancient_key"]);
  });
});
