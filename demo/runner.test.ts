import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { dag, dagRun, renderedFields, xcom } from "@/db/schema/airflow";
import type { TriggerRequest } from "@/lib/airflow/control";
import { EXAMPLE_RUNS } from "@/test/airflow/example-runs";
import { type ObservedRun, observeRun } from "@/test/airflow/observe";
import { configure } from "@/test/support/context";
import { withFixture } from "@/test/support/in-process";
import type { DataFolder } from "./data-folder";
import { openDataFolder } from "./data-folder";
import { demoDatabase } from "./database";
import { createRun } from "./runner/create-run";
import { DAGS } from "./runner/definition";
import { failUnfinishedRuns } from "./runner/execute-run";
import { seedDemo } from "./seed";
import type { Demo } from "./start";
import { startDemo } from "./start";

const RUNS = EXAMPLE_RUNS.flat();

let demo: Demo;

async function observeExamples(db = demo.stage.db) {
  const runs: ObservedRun[] = [];
  for (const run of RUNS) runs.push(await observeRun(run));
  const { dagId, runId, taskId, mapIndex } = renderedFields;
  const rendered = await db
    .select({ dagId, runId, taskId, mapIndex, fields: sql`${renderedFields.renderedFields}::text` })
    .from(renderedFields)
    .orderBy(dagId, runId, taskId, mapIndex);
  const isExample = (row: TriggerRequest | (typeof rendered)[number]) =>
    RUNS.some((run) => run.dagId === row.dagId && run.runId === row.runId);
  return { runs, rendered: rendered.filter(isExample) };
}

async function runToEnd(request: TriggerRequest): Promise<ObservedRun> {
  const run = await demo.control.trigger(request);
  const unfinished = () => demo.stage.db.$count(dagRun, sql`${dagRun.endDate} is null`);
  await expect.poll(unfinished, { timeout: 50_000 }).toBe(0);
  return observeRun(run);
}

let onAirflow: Awaited<ReturnType<typeof observeExamples>>;

describe("the recording from Airflow 3.1", () => {
  const fixture = withFixture("3.1-postgres");
  beforeAll(async () => {
    onAirflow = await observeExamples(demoDatabase({ url: fixture().databaseUrl }));
  });

  it("has a run of every example", () => {
    expect(new Set(RUNS.map((run) => run.dagId))).toEqual(new Set(DAGS.map(({ dagId }) => dagId)));
    expect(onAirflow.runs[1]?.tries["ringkas[-1] try 1"]?.printed).toEqual([
      "Ringkasan: {'jumlah_data': 5, 'rata_rata': 26.6, 'maksimum': 28}",
    ]);
  });

  it("was made from the DAG files as they are now; if not, run `npm run fixtures`", async () => {
    const folder = join(import.meta.dirname, "../examples/dags");
    const names = (await readdir(folder)).filter((name) => name.endsWith(".py")).sort();
    const sources = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
    expect(DAGS.map(({ source }) => source)).toEqual(sources);
  });
});

describe("the demo", () => {
  let dataDir: string;

  beforeAll(async () => {
    dataDir = await mkdtemp(join(tmpdir(), "xcom-runner-"));
    demo = await startDemo((await openDataFolder(dataDir, () => {})) as DataFolder);
    configure({}, demo);
  });
  afterAll(async () => {
    await demo.stop();
    await rm(dataDir, { recursive: true });
  });

  it("opens with a day of prices, several runs of each example and two failures, once", async () => {
    await seedDemo(demo.stage);
    const count = (condition: ReturnType<typeof eq>) => demo.stage.db.$count(dagRun, condition);
    expect(await count(eq(dagRun.dagId, "price_tracking"))).toBe(144);
    expect(await count(sql`${dagRun.state} <> 'success'`)).toBe(2);
    for (const { dagId } of DAGS) expect(await count(eq(dagRun.dagId, dagId))).toBeGreaterThan(1);
  });

  it("keeps nothing of a seeding that stops halfway", async () => {
    const db = demo.stage.db;
    await db.execute(sql`truncate dag, dag_run, task_instance, task_instance_history, xcom,
      rendered_task_instance_fields, serialized_dag, log_template`);
    await expect(
      seedDemo(demo.stage, [...RUNS.slice(0, 2), { dagId: "unknown", conf: "{}" }]),
    ).rejects.toThrow();
    expect([await db.$count(dag), await db.$count(xcom)]).toEqual([0, 0]);
  });

  it("gives the XComs, task states, printed lines and rendered fields that Airflow gave", async () => {
    await seedDemo(demo.stage, RUNS);
    expect(await observeExamples()).toEqual(onAirflow);
  });

  it("computes from the conf, with Python's integers and floats", async () => {
    const { xcoms } = await runToEnd({ dagId: "dag_xcom", conf: '{"readings": [1.0, 9007199254740993]}' });
    expect(xcoms["ringkas[-1] return_value"]).toBe(
      '{"maksimum": 9007199254740993, "rata_rata": 4503599627370496.0, "jumlah_data": 2}',
    );
  });

  it("marks what follows a failed task", async () => {
    const { state, tries } = await runToEnd({ dagId: "fan_out", conf: '{"readings": [-999]}' });
    expect(state).toBe("failed");
    expect(tries["summarise[-1] try 1"]?.printed).toEqual(["ValueError: max() arg is an empty sequence"]);
    expect(tries["alert[-1] try 0"]?.state).toBe("upstream_failed");
  });

  it("fails a task whose result is infinite, which JSON cannot carry", async () => {
    const { state, xcoms } = await runToEnd({ dagId: "price_tracking", conf: '{"usd": 1e308}' });
    expect({ state, xcoms }).toEqual({ state: "failed", xcoms: {} });
  });

  it("fetches a live quote when asked", async () => {
    const quote = '{"bitcoin": {"usd": 70000, "usd_24h_change": -2.5}}';
    const server = createServer((_, response) => response.end(quote)).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    vi.stubEnv("COINGECKO_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    const { tries } = await runToEnd({ dagId: "price_tracking", conf: '{"live": true}' });
    expect(tries["saving_data[-1] try 1"]?.printed).toEqual(["Store: 70000 with change -2.5"]);
  });

  it.each([
    [{ dagId: "nope" }, 404, /no DAG named nope/],
    [{ conf: '{"readings": ["warm"]}' }, 400, /Invalid input for param readings/],
    [{ conf: "[1]" }, 400, /must be a JSON object/],
    [{ conf: '{"note": "a\\u0000b"}' }, 400, /cannot store/],
    [{ conf: '{"note": 1e9999999}' }, 400, /cannot store/],
    [{ runId: "a/b" }, 400, /A run id is/],
    [{ runId: "scheduled__1" }, 400, /reserved for scheduled runs/],
    [{ runId: "empty_list" }, 409, /already has a run/],
    [{ runId: "new", logicalDate: "2026-11-01T00:00:00Z" }, 409, /already has a run/],
  ])("refuses %j", async (request, status, message) => {
    const before = await demo.stage.db.$count(dagRun);
    await expect(demo.control.trigger({ dagId: "dag_xcom", conf: "{}", ...request })).rejects.toMatchObject({
      status,
      message: expect.stringMatching(message),
    });
    expect(await demo.stage.db.$count(dagRun)).toBe(before);
  });

  it("fails a run that a kill left unfinished", async () => {
    const run = await createRun(demo.stage, { dagId: "dag_xcom", conf: "{}", runId: "killed" });
    expect(await demo.control.runExists(run)).toBe(true);
    await failUnfinishedRuns(demo.stage);
    expect((await observeRun(run)).state).toBe("failed");
  });
});
