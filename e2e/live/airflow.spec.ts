import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { DataFolder } from "@/demo/data-folder";
import { openDataFolder } from "@/demo/data-folder";
import { startDemo } from "@/demo/start";
import type { LogPage } from "@/features/logs/models";
import type { RunAnswer } from "@/features/run/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { logHref, logParams, runGridHref } from "@/lib/links";
import { apiUrl, withParams } from "@/lib/url";
import { EXAMPLE_RUNS, type PlannedRun } from "@/test/airflow/example-runs";
import { isAirflow2 } from "@/test/airflow/install";
import { type ObservedRun, observeRun } from "@/test/airflow/observe";
import { expectedOn, withSortedKeys } from "@/test/live/differences";
import { test } from "@/test/live/live";
import { HAS_LOOPS, VERSION } from "@/test/live/version";
import { configure, disconnect } from "@/test/support/context";
import { openTriggerForm, runState } from "@/test/support/trigger";

const RUNS = EXAMPLE_RUNS.flat();
const RUN_ENDS = { timeout: 400_000 };
const SUMMARY = "Ringkasan: {'jumlah_data': 5, 'rata_rata': 26.6, 'maksimum': 28}";

const getJson = async <T>(url: string): Promise<T> => (await fetch(url)).json();
const runAt = (url: string, { dagId, runId }: RunRef) =>
  getJson<RunAnswer>(withParams(`${url}/api/run`, { dag: dagId, run: runId }));

test.describe.configure({ mode: "serial" });

test(`dag_xcom, triggered from the grid on Airflow ${VERSION}, shows its result and its log`, async ({
  page,
  live,
}) => {
  const form = await openTriggerForm(page, live.url, "dag_xcom");
  await form.getByRole("button", { name: "Trigger run" }).dblclick();
  await expect(runState(page)).toHaveText(/success/, RUN_ENDS);
  await expect(page.getByText(/"rata_rata": 26\.6/)).toBeVisible();
  await page.getByRole("list", { name: "Tasks" }).getByRole("link", { name: "ringkas" }).click();
  await expect(page.getByRole("log")).toContainText(SUMMARY);
  expect((await getJson<{ rows: unknown[] }>(`${live.url}/api/xcoms`)).rows).toHaveLength(2);
});

test("each example is triggered from its page, and its XComs reach the grid", async ({ page, live }) => {
  for (const batch of EXAMPLE_RUNS) {
    for (const run of batch) {
      await page.goto(`${live.url}/examples`);
      await page.getByRole("article", { name: run.dagId }).getByRole("button", { name: "Trigger" }).click();
      if (run.conf !== "{}") await page.getByLabel("Conf", { exact: true }).fill(run.conf);
      await page.getByLabel("Run id").fill(run.runId);
      await page.getByLabel("Logical date").fill(run.logicalDate ?? "");
      await page.getByRole("button", { name: "Trigger run" }).click();
      await expect(runState(page)).toBeVisible();
    }
    for (const run of batch) {
      const ending = run.runId === "empty_list" || run.conf.includes("renamed") ? "failed" : "success";
      await expect.poll(async () => (await runAt(live.url, run)).state, RUN_ENDS).toMatch(/success|failed/);
      await page.goto(live.url + runGridHref(run));
      await expect(runState(page)).toContainText(ending);
      await expect(page.getByRole("row").filter({ hasText: "return_value" }).first()).toBeVisible();
    }
  }
});

test("a large integer in the conf arrives exact", async ({ page, live }) => {
  const form = await openTriggerForm(page, live.url, "dag_xcom");
  await form.getByLabel("readings").fill("[9007199254740995, 1.0]");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(page.getByRole("row").getByText("[9007199254740995, 1.0]")).toBeVisible(RUN_ENDS);
  await page.getByRole("button", { name: "Run again with this conf" }).click();
  await expect(page.getByLabel("readings")).toHaveValue("[9007199254740995, 1.0]");
});

test("the REST API gives the lines that the log folder does", async ({ page, live }) => {
  const said = ({ lines }: LogPage) =>
    lines
      .filter((line) => !line.chatter)
      .map((line) => line.message.trimEnd())
      .sort();
  const runs: RunRef[] = RUNS.filter(({ dagId }) => ["dag_xcom", "fan_out", "01_xcoms"].includes(dagId));
  if (HAS_LOOPS) {
    const form = await openTriggerForm(page, live.url, "looping");
    await form.getByLabel("Run id").fill("loops");
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(runState(page)).toContainText("success", RUN_ENDS);
    runs.push({ dagId: "looping", runId: "loops" });
  }
  for (const run of runs) {
    for (const task of (await runAt(live.url, run)).tasks) {
      for (let number = 1; number <= task.tryNumber; number++) {
        const path = apiUrl("/api/logs", {
          ...logParams({ ...run, ...task }),
          try: number,
          attempt: task.attemptId,
        });
        const [folder, api] = [
          await getJson<LogPage>(live.url + path),
          await getJson<LogPage>(live.restOnlyUrl + path),
        ];
        expect([folder.source?.kind, api.source?.kind], api.missing?.message).toEqual(["folder", "api"]);
        expect(said(api)).toEqual(said(folder));
      }
    }
  }
  const failed = { dagId: "dag_xcom", runId: "empty_list", taskId: "ringkas", mapIndex: -1 };
  await page.goto(live.restOnlyUrl + logHref(failed));
  await expect(page.getByRole("log")).toContainText("ZeroDivisionError");
});

test("Airflow's refusal appears beside the form, which keeps what was typed", async ({ page, live }) => {
  const form = await openTriggerForm(page, live.url, "dag_xcom");
  await form.getByLabel("Logical date").fill("1 Nov 2026");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(form.getByRole("alert")).toContainText(/Airflow refused: .*already exists/);
  await expect(form.getByLabel("Logical date")).toHaveValue("1 Nov 2026");
});

if (!isAirflow2(VERSION)) {
  test("an expired token is renewed", async ({ page, live }) => {
    const { airflowUrl, username, password } = live.airflow;
    const form = await openTriggerForm(page, live.url, "02_xcom");
    // This one is younger than the product's, so once it is refused the product's has expired too.
    const { access_token } = await (
      await page.request.post(`${airflowUrl}/auth/token`, { data: { username, password } })
    ).json();
    const status = async () =>
      (await fetch(`${airflowUrl}/api/v2/dags`, { headers: { authorization: `Bearer ${access_token}` } }))
        .status;
    expect(await status()).toBe(200);
    await expect.poll(status).toBe(401);
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(runState(page)).toBeVisible();
  });
}

test("a paused DAG says so first, and its run waits until it is unpaused", async ({ page, live }) => {
  await live.airflow.airflow(["dags", "pause", "dag_xcom"]);
  const form = await openTriggerForm(page, live.url, "dag_xcom");
  await expect(form.getByRole("note")).toContainText(/is paused, so a run waits.*starts its schedule too/);
  await form.getByRole("button", { name: "Trigger, leave paused" }).click();
  await expect(runState(page)).toContainText("queued");
  await page.getByRole("button", { name: "Unpause" }).click();
  await expect(runState(page)).toContainText(/running|success/, RUN_ENDS);
});

test("the demo runner gives the results that Airflow gave", async ({ live }) => {
  const observeAll = async (adjust = (_: PlannedRun, observed: ObservedRun) => observed) => {
    const runs: ObservedRun[] = [];
    for (const run of RUNS) runs.push(adjust(run, await observeRun(run, withSortedKeys)));
    await disconnect();
    return runs;
  };
  configure({ databaseUrl: live.airflow.databaseUrl, logsDir: live.airflow.logsDir });
  const onAirflow = await observeAll();

  const dataDir = await mkdtemp(join(tmpdir(), "xcom-live-demo-"));
  const demo = await startDemo((await openDataFolder(dataDir, () => {})) as DataFolder, RUNS);
  configure({}, demo);
  try {
    expect(onAirflow).toEqual(await observeAll((run, demo) => expectedOn(VERSION, run, demo)));
  } finally {
    await demo.stop();
    await rm(dataDir, { recursive: true });
  }
});
