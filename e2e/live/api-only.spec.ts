import { expect, type Route } from "@playwright/test";
import { withParams } from "@/lib/url";
import { AirflowClient, runPath } from "@/rest/client";
import { isAirflow2 } from "@/test/airflow/install";
import { test } from "@/test/live/live";
import { VERSION } from "@/test/live/version";
import { changesOn } from "@/test/support/changes";
import { startProduct } from "@/test/support/product";
import { openTriggerForm, runState } from "@/test/support/trigger";

const RUN_ENDS = { timeout: 400_000 };

test("with only Airflow's address: trigger, values, log and graph, and nothing stale afterwards", async ({
  page,
  live,
}) => {
  const form = await openTriggerForm(page, live.apiOnlyUrl, "dag_xcom");
  await form.getByLabel("readings").fill("[10, 15]");
  await form.getByLabel("Run id").fill("api_only");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(runState(page)).toContainText("success", RUN_ENDS);
  await page.getByText(/"rata_rata": 12\.5/).click();
  await expect(page.getByTestId("value-view")).toContainText("12.5");
  await page.getByRole("tab", { name: "Log" }).click();
  await expect(page.getByRole("log")).toContainText("Ringkasan: {'jumlah_data': 2");

  const task = { dag: "dag_xcom", run: "api_only", task: "ringkas" };
  await page.goto(withParams(`${live.apiOnlyUrl}/run`, task));
  await expect(page.getByRole("region", { name: "Inputs" })).toContainText("from baca_sensor, an argument");
  await page.goto(`${live.apiOnlyUrl}/storage`);
  await expect(page.getByText("That needs --database-url.")).toBeVisible();

  const { airflowUrl: url, username, password } = live.airflow;
  const airflow = new AirflowClient({ url, username, password });
  const run = runPath({ dagId: task.dag, runId: task.run });
  const shown = () => changesOn(live.apiOnlyUrl).rows({ ...task, task: "baca_sensor" });
  const [before] = await shown();
  if (!isAirflow2(VERSION)) {
    const path = [...run, "taskInstances", "baca_sensor", "xcomEntries", "return_value"];
    await airflow.request(() => ({ method: "PATCH", path, body: '{"value": [77]}' }));
    expect((await shown())[0]?.preview).toContain("[77]");
  }
  await airflow.request(() => ({ method: "POST", path: [...run, "clear"], body: '{"dry_run": false}' }));
  await expect.poll(async () => (await shown())[0]?.preview, RUN_ENDS).toBe("[10, 15]");
  await expect
    .poll(async () => ((await shown())[0]?.timestamp ?? "") > (before?.timestamp ?? ""), RUN_ENDS)
    .toBe(true);
});

test("rows show before their values, which then fill in", async ({ page, live }) => {
  const { airflowUrl, username, password } = live.airflow;
  const fresh = await startProduct(["--airflow-url", airflowUrl], {
    XCOM_BROWSER_AIRFLOW_USERNAME: username,
    XCOM_BROWSER_AIRFLOW_PASSWORD: password,
  });
  const held = new Promise<Route>((resolve) => void page.route("**/api/xcoms/rows?*", resolve));
  await page.goto(`${fresh.url}/?dag=dag_xcom&run=api_only`, { waitUntil: "commit" });
  const rows = page.getByRole("table", { name: "XComs" }).locator("tbody tr");
  await expect(rows).toHaveText([/baca_sensor.*…/, /ringkas.*…/]);
  await (await held).continue();
  await expect(rows.first()).toContainText("[10, 15]");
  await page.goto("about:blank");
  await fresh.stop();
});
