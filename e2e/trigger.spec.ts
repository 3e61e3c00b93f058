import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Route } from "@playwright/test";
import { type Fixture, openFixture } from "@/test/support/fixtures";
import { type MockAirflow, mockAirflow } from "@/test/support/mock-airflow";
import { type Product, startProduct } from "@/test/support/product";
import { RUN } from "@/test/support/routes";
import { expect, test } from "@/test/support/test";
import { openTriggerForm, runState } from "@/test/support/trigger";

test("in the demo, a trigger from the grid leads to the new XComs and the log", async ({ page, demo }) => {
  const form = await openTriggerForm(page, demo.url, "dag_xcom");
  await form.getByLabel("readings").fill("[10, 15]");
  await page.keyboard.press("Escape");
  await expect(form).toContainText("What you typed has not been saved.");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(runState(page)).toContainText("success");
  await expect(page.getByText(/"rata_rata": 12\.5/)).toBeVisible();
  await page.getByRole("button", { name: "Run again with this conf" }).click();
  await expect(page.getByLabel("readings")).toHaveValue("[10, 15]");
  await page.keyboard.press("Escape");
  await page.getByRole("list", { name: "Tasks" }).getByRole("link", { name: "ringkas" }).click();
  await expect(page.getByRole("log")).toContainText("Ringkasan: {'jumlah_data': 2, 'rata_rata': 12.5");
});

test("without Airflow's address, the examples show their source and what triggering needs", async ({
  page,
  airflow3,
}) => {
  await page.goto(`${airflow3.url}/examples`);
  await expect(page.getByRole("note").last()).toContainText("--airflow-url");
  const example = page.getByRole("article", { name: "dag_xcom" });
  await example.getByText("Python source").click();
  await expect(example.getByText("def baca_sensor")).toBeVisible();
});

test.describe("with an API that records what it is sent", () => {
  let fixture: Fixture;
  let mock: MockAirflow;
  let product: Product;
  const dict = (members: object) => ({ __type: "dict", __var: members });
  const param = (value: unknown, schema = {}) => ({ __class: "Param", default: value, schema: dict(schema) });
  const params = Object.entries({
    zero: param(0),
    list: param([]),
    object: param(dict({})),
    text: param(""),
    ratio: param(1, { type: "number", maximum: 2 }),
    colour: param("red", { enum: ["red", "blue"] }),
    city: param({ __type: "arg_not_set", __var: null }, { type: "string" }),
  });

  test.beforeAll(async () => {
    fixture = await openFixture("2.11-sqlite");
    const database = new DatabaseSync(join(fixture.folder, "airflow.db"));
    database
      .prepare("update serialized_dag set data = ? where dag_id = '01_xcoms'")
      .run(JSON.stringify({ dag: { params } }));
    database.exec("update dag set is_paused = 1 where dag_id = 'fan_out'");
    database.exec("update dag set is_active = 0 where dag_id = 'pull_options'");
    database.close();
    mock = await mockAirflow("2.11.2");
    product = await startProduct(["--database-url", fixture.databaseUrl, "--airflow-url", mock.access.url], {
      XCOM_BROWSER_AIRFLOW_USERNAME: "admin",
      XCOM_BROWSER_AIRFLOW_PASSWORD: "right",
    });
  });
  test.beforeEach(() => {
    Object.assign(mock, { triggers: [], intercept: undefined });
  });
  test.afterAll(async () => {
    await product.stop();
    await mock.stop();
    await fixture.close();
  });

  test("a required parameter left empty is named beside its field; the rest is sent as it is", async ({
    page,
  }) => {
    const form = await openTriggerForm(page, product.url, "01_xcoms");
    await form.getByLabel("ratio").fill("1.25");
    await form.getByLabel("colour").selectOption("blue");
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(form.getByLabel("city")).toBeFocused();
    await expect(form.getByLabel("city")).toHaveAccessibleDescription("This parameter is required.");
    expect(mock.triggers).toEqual([]);

    await form.getByLabel("city").fill("서울");
    await form.getByLabel("city").press("Enter");
    await expect(page).toHaveURL(/run=manual/);
    expect(mock.triggers[0]?.replace(/\s/g, "")).toContain(
      '"conf":{"zero":0,"list":[],"object":{},"text":"","ratio":1.25,"colour":"blue","city":"서울"}',
    );
  });

  test("a double click makes one run; two triggers in one second make two", async ({ page }) => {
    await page.clock.setFixedTime("2026-11-05T00:00:00Z");
    for (const expected of [1, 2]) {
      const form = await openTriggerForm(page, product.url, "dag_xcom");
      await form.getByRole("button", { name: "Trigger run" }).dblclick();
      await expect(page).toHaveURL(/run=manual/);
      expect(new Set(mock.triggers).size).toBe(expected);
      expect(mock.triggers).toHaveLength(expected);
      await page.clock.setFixedTime("2026-11-05T00:00:00.001Z");
    }
  });

  test("a slow double click on an example's button confirms nothing", async ({ page }) => {
    await page.goto(`${product.url}/examples`, { waitUntil: "networkidle" });
    const opener = page.getByRole("article", { name: "dag_xcom" }).getByRole("button", { name: "Trigger" });
    await opener.click();
    const confirm = page.getByRole("button", { name: "Trigger run" });
    const { x, y } = (await confirm.boundingBox()) ?? { x: 0, y: 0 };
    await page.keyboard.press("Escape");
    // The opener is put where the dialog's button will appear.
    await opener.evaluate(
      (button, at) => {
        button.style.cssText = `position: fixed; z-index: 9; left: ${at.x}px; top: ${at.y}px`;
      },
      { x, y },
    );
    await page.mouse.click(x + 10, y + 10);
    await expect(confirm).toBeVisible();
    await page.mouse.click(x + 10, y + 10);
    await expect(confirm).toBeEnabled();
    await confirm.press("Enter");
    await expect(page).toHaveURL(/run=manual/);
    expect(mock.triggers).toHaveLength(1);
  });

  test("after Esc, a slow trigger is announced and leaves the page where it is", async ({ page }) => {
    const form = await openTriggerForm(page, product.url, "dag_xcom");
    const held = new Promise<Route>((resolve) => void page.route((url) => url.pathname === "/", resolve));
    await form.getByRole("button", { name: "Trigger run" }).click();
    const action = await held;
    await page.keyboard.press("Escape");
    await expect(form).toBeHidden();
    await action.continue();
    await expect(page.getByText("dag_xcom was triggered.")).toBeVisible();
    await expect(page).toHaveURL(`${product.url}/`);
  });

  test("Run again says that the logical date is not copied", async ({ page }) => {
    await page.goto(`${product.url}/run?${new URLSearchParams(RUN)}`);
    await page.getByRole("button", { name: /^Run again/ }).click();
    await expect(page.getByRole("dialog")).toContainText(/logical date, 2026-11-01.* is not copied/);
  });

  test("a paused DAG says first what would happen, and is unpaused only on request", async ({ page }) => {
    const methods: unknown[] = [];
    mock.intercept = ({ method }) => method !== "GET" && methods.push(method) < 0;
    for (const button of ["Trigger, leave paused", "Trigger and unpause"]) {
      const form = await openTriggerForm(page, product.url, "fan_out");
      await expect(form.getByRole("note")).toContainText(/run waits in the queue.*starts its schedule too/);
      await form.getByRole("button", { name: button }).click();
      await expect(page).toHaveURL(/run=manual/);
    }
    expect(methods).toEqual(["POST", "POST", "PATCH"]);
  });

  test("a trigger whose answer was lost is looked for, not sent again", async ({ page }) => {
    mock.intercept = (request) => mock.triggers.length > 0 && Boolean(request.socket.destroy());
    mock.afterTrigger = (request) => request.socket.destroy();
    const form = await openTriggerForm(page, product.url, "dag_xcom");
    await form.getByLabel("readings").fill("[1]");
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(form.getByRole("alert")).toContainText("The run may still appear");
    await expect(form.getByLabel("readings")).toHaveValue("[1]");

    Object.assign(mock, { intercept: undefined, afterTrigger: undefined });
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(form.getByRole("note")).toContainText("nothing was sent again");
    expect(mock.triggers).toHaveLength(1);
  });

  test("an example that Airflow lacks comes with how to add it", async ({ page }) => {
    await page.goto(`${product.url}/examples`);
    await expect(page.getByRole("note")).toContainText(
      /2 of the examples are not in this Airflow.*xcom-browser examples DIR/,
    );
  });
});
