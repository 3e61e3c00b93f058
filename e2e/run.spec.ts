import type { Page } from "@playwright/test";
import { fill } from "@/bench/fill";
import type { TaskPlan } from "@/bench/shapes";
import { xcomHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { changesOn } from "@/test/support/changes";
import { execute } from "@/test/support/fixtures";
import { mockAirflow } from "@/test/support/mock-airflow";
import { expect, startOnFixture, test } from "@/test/support/test";

const RUN = "manual__2026-11-01T00:00:00+00:00";
const at = (path: string, dag: string, more = {}) => withParams(path, { dag, run: RUN, ...more });
const node = (page: Page, taskId: string) => page.locator(`[data-task="${taskId}"]`);
const panel = (page: Page) => page.getByRole("complementary", { name: "Task details" });

for (const version of ["airflow2", "airflow3"] as const) {
  test(`${version}: from the list of runs to a task's values, its log and the reason for a None`, async ({
    page,
    airflow2,
    airflow3,
  }) => {
    await page.goto(`${{ airflow2, airflow3 }[version].url}/runs`);
    await page.getByRole("link", { name: "failed", exact: true }).click();
    await expect(page.getByRole("table", { name: "Runs" })).not.toContainText("success");
    await expect(page.getByRole("link", { name: "empty_list" })).toBeVisible();
    await page.goBack();
    await page.getByRole("navigation", { name: "DAGs" }).getByRole("link", { name: "fan_out" }).click();
    await page.getByRole("link", { name: "All runs" }).click();
    await expect(page.getByRole("table", { name: "Runs" }).getByRole("row")).toHaveCount(2);
    await page.getByRole("link", { name: RUN }).click();

    await expect(node(page, "check")).toContainText("no value at 1");
    await expect(page.locator("[data-edge=value]")).toHaveCount(4);
    await expect(page.locator("[data-edge=order]")).toHaveCount(2);
    await node(page, "check").click();
    await page.getByRole("list", { name: "Map indexes" }).getByRole("button").last().click();
    await expect(panel(page).getByRole("region", { name: "Outputs" })).toContainText("33");
    await expect(panel(page).getByRole("region", { name: "Inputs" })).toContainText("[31, -999, 33]");
    await page.getByRole("tab", { name: "Log" }).click();
    await expect(page).toHaveURL(/tab=log/);
    await page.reload();
    await expect(panel(page)).toContainText("Checking 33");

    await panel(page).getByRole("link", { name: "Test a pull" }).click();
    await page.getByLabel("Paste a call").last().fill("{{ ti.xcom_pull(\n‘list_reading’) }}");
    await page.getByRole("button", { name: "Test this call" }).click();
    const result = page.getByRole("region", { name: "It returns" }).getByRole("status");
    await expect(result).toHaveText("None");
    await expect(page.getByLabel("task_ids")).toHaveValue("list_reading");
    await expect(page.getByRole("region", { name: "Answer" })).toContainText("inferred from the database");
    await page.getByRole("link", { name: "Try it" }).click();
    await expect(result).toHaveText("[31, -999, 33]");
    await page.getByLabel("map_indexes").fill("one");
    await page.getByRole("button", { name: "Test these arguments" }).click();
    await expect(page.getByRole("region", { name: "Answer" })).toContainText("a whole number");
    await expect(page.getByLabel("map_indexes")).toHaveValue("one");
  });
}

test("a pull of an XCom is tested from a task downstream, and from any other on request", async ({
  page,
  airflow3,
}) => {
  await page.goto(airflow3.url + xcomHref(await changesOn(airflow3.url).row({ task: "list_readings" })));
  await page.getByRole("link", { name: "Test a pull" }).click();
  const [caller, answer] = [page.getByLabel("Called from"), page.getByRole("region", { name: "Answer" })];
  await expect(caller).toHaveValue("check");
  await expect(answer).toContainText("[31, -999, 33]");
  await caller.selectOption("list_readings");
  await expect(answer).toContainText(/own/);
});

test("a mapped task marks the item that it received, and shows its index's name", async ({ page }) => {
  const product = await startOnFixture("3.4-sqlite");
  await execute(
    product.fixture.databaseUrl,
    "update task_instance set rendered_map_index = 'sensor b' where task_id = 'check' and region_index = 1",
  );
  await page.goto(product.url + at("/run", "fan_out", { task: "check", map: 1 }));
  await expect(panel(page).getByRole("link", { name: "This instance received" })).toContainText("-999");
  await expect(page.getByRole("list", { name: "Map indexes" }).getByRole("button").nth(1)).toContainText(
    "sensor b",
  );
  await page.goto("about:blank");
  await product.stop();
});

test("the demo's run page follows a run to its end", async ({ page, demo }) => {
  await page.goto(`${demo.url}/runs?dag=fan_out`);
  await page.getByRole("button", { name: "Trigger" }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Trigger/ })
    .click();
  await page.getByRole("region", { name: "Run progress" }).getByRole("link", { name: "Run page" }).click();
  await expect(node(page, "publish")).toContainText("return_value2", { timeout: 30_000 });
  await node(page, "publish").click();
  await panel(page).getByRole("link", { name: "Test this pull" }).click();
  await expect(page.getByRole("region", { name: "It returns" }).getByRole("status")).toHaveText("2");
});

test("a narrow screen gets the list, which the keyboard works", async ({ page, airflow3 }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(airflow3.url + at("/run", "flow_shapes"));
  await expect(node(page, "by_keyword")).toContainText("limit from settings");
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("heading", { level: 2 })).toHaveText("extract.numbers");
  await page.keyboard.press("Escape");
  await expect(node(page, "extract.numbers")).toBeFocused();
  expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(390);
});

test("the API answers with rows and a reason, or says what is wrong", async ({ request, airflow3 }) => {
  const pull = (more: object) =>
    request.get(airflow3.url + at("/api/pull", "fan_out", { task: "publish", ...more }));
  expect(await (await pull({ key: "count" })).json()).toMatchObject({
    rows: [],
    reason: expect.stringContaining("No task is named"),
  });
  expect(await (await pull({ key: "count", airflow: "2" })).json()).toMatchObject({
    rows: [{ taskId: "summarise", preview: "2" }],
  });
  expect((await pull({ task: "nobody" })).status()).toBe(404);
  expect((await pull({ call: "xcom_pull(" })).status()).toBe(400);
});

test("500 tasks and 1,000 map indexes, live, with links to Airflow", async ({ page }) => {
  const airflow = await mockAirflow("3.4.1");
  const product = await startOnFixture("3.4-sqlite", ["--airflow-url", airflow.access.url]);
  try {
    const { databaseUrl } = product.fixture;
    const plans = Array.from(
      { length: 500 },
      (_, n): TaskPlan => ({
        taskId: `t${n}`,
        width: n === 499 ? 1000 : 0,
        keys: [["return_value", "count"]],
      }),
    );
    await fill(databaseUrl, {
      kinds: [plans],
      runs: [{ pk: 1001, dagId: "large", runId: RUN, at: 1e9, kind: 0 }],
    });
    const tasks = plans.map(({ taskId }, n) => ({
      task_id: taskId,
      template_fields: ["sql"],
      sql: n < 25 ? "" : `{{ ti.xcom_pull('t${n - 25}') }}`,
      downstream_task_ids: n < 475 ? [`t${n + 25}`, `t${n - (n % 25) + 25 + ((n * 7) % 25)}`] : [],
    }));
    const wide = "select id from task_instance where task_id = 't499'";
    await execute(
      databaseUrl,
      `update serialized_dag set dag_id = 'large', data = '${JSON.stringify({ dag: { tasks } }).replaceAll("'", "''")}' where dag_id = 'dag_xcom';
      delete from xcom_v2 where task_instance_id in (${wide} and (region_index in (0, 700, 701) or region_index > 997));
      update dag_run set state = 'running' where dag_id = 'large'`,
    );
    await page.goto(product.url + at("/run", "large"));
    await expect(page.getByRole("region", { name: "Graph" }).getByRole("button")).toHaveCount(500);
    await page.getByLabel("Find a task").fill("T499");
    await page.keyboard.press("Enter");
    await expect(node(page, "t499")).toBeInViewport();
    await expect(node(page, "t499")).toContainText("no value at 0, 700–701, 998–999");
    await page.getByRole("spinbutton").fill("701");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("list", { name: "Map indexes" }).getByRole("button")).toHaveCount(50);
    await expect(panel(page).getByRole("link", { name: "Task in Airflow" })).toHaveAttribute(
      "href",
      `${airflow.access.url}/dags/large/runs/${encodeURIComponent(RUN)}/tasks/t499/mapped/701`,
    );

    await execute(
      databaseUrl,
      `update task_instance set state = 'failed' where id in (${wide} and region_index = 701)`,
    );
    await expect(node(page, "t499")).toContainText("1 failed, 999 success", { timeout: 35_000 });
    await page.getByRole("button", { name: "Only its neighbours" }).click();
    await expect(page.locator("[data-task]")).toHaveCount(3);
  } finally {
    await product.stop();
    await airflow.stop();
  }
});
