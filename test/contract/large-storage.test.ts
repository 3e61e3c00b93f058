import { beforeAll, expect, test } from "vitest";
import { fill } from "@/bench/fill";
import type { Plan } from "@/bench/shapes";
import { storage } from "@/features/storage/operations";
import type { CountStep } from "@/lib/airflow/storage";
import { call, configure, context } from "../support/context";
import { withFixture } from "../support/in-process";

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

async function* count(signal?: AbortSignal) {
  yield* context(signal).source.fast.countStorage?.() ?? [];
}

test("a larger table is estimated from a part of it, and says so", async () => {
  const { estimated, counted, dags } = await call(storage);
  expect(estimated).toBe(true);
  expect(counted.runs).toBeLessThan(RUNS / 2);
  const rows = dags.find((dag) => dag.dagId === "zz_wide")?.rows ?? 0;
  expect(Math.abs(rows / 30_000 - 1)).toBeLessThan(0.2);
});

test("the exact count reports its progress and ends with every row", async () => {
  const steps: CountStep[] = [];
  for await (const step of count()) steps.push(step);
  const progress = steps.flatMap((step) => ("progress" in step ? [step.progress] : []));
  expect(progress.length).toBeGreaterThan(3);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  const [least, most] = (await call(storage)).bytesRange ?? [];
  expect(steps.at(-1)).toSatisfy(
    ({ report }) =>
      least !== undefined && most !== undefined && report.total.bytes >= least && report.total.bytes <= most,
  );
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
  const steps = count(user.signal);
  await steps.next();
  user.abort();
  await expect(steps.next()).rejects.toMatchObject({ code: "cancelled" });
});
