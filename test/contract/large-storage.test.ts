import { beforeAll, expect, test } from "vitest";
import { fill } from "@/bench/fill";
import type { Plan } from "@/bench/shapes";
import { countStorage } from "@/db/storage/count";
import { estimateStorage } from "@/db/storage/estimate";
import type { CountStep } from "@/lib/airflow/storage";
import { configure, withFixture } from "../support/in-process";

const RUNS = 3000;
const WIDTHS = [20, 2];
const plan: Plan = {
  kinds: WIDTHS.map((width) => [{ taskId: "shard", width, keys: [["return_value", "id"]] }]),
  runs: Array.from({ length: RUNS }, (_, n) => ({
    pk: 1001 + n,
    dagId: n % 2 ? "zz_narrow" : "zz_wide",
    runId: `run_${n}`,
    at: Date.parse("2020-01-01") / 1000 + n * 3600,
    kind: n % 2,
  })),
};

const fixture = withFixture("3.4-sqlite");
beforeAll(async () => {
  const { databaseUrl } = fixture();
  await fill(databaseUrl, plan, false);
  configure({ databaseUrl });
});

test("a larger table is estimated from a part of it, and says so", async () => {
  const { estimated, counted, dags } = await estimateStorage();
  expect([estimated, counted.runs < RUNS / 2]).toEqual([true, true]);
  const rows = dags.find((dag) => dag.dagId === "zz_wide")?.rows ?? 0;
  expect(Math.abs(rows / 30_000 - 1)).toBeLessThan(0.2);
});

test("the exact count reports its progress and ends with every row", async () => {
  const steps: CountStep[] = [];
  for await (const step of countStorage()) steps.push(step);
  const progress = steps.flatMap((step) => ("progress" in step ? [step.progress] : []));
  expect([progress.length > 3, progress]).toEqual([true, progress.toSorted((a, b) => a - b)]);
  expect(steps.at(-1)).toMatchObject({
    report: {
      estimated: false,
      dags: expect.arrayContaining([
        expect.objectContaining({ dagId: "zz_wide", rows: 30_000 }),
        expect.objectContaining({ dagId: "zz_narrow", rows: 3000 }),
      ]),
    },
  });
});

test("a cancelled count reads no further", async () => {
  const user = new AbortController();
  const steps = countStorage(user.signal);
  await steps.next();
  user.abort();
  await expect(steps.next()).rejects.toMatchObject({ code: "cancelled" });
});
