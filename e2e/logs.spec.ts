import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Page } from "@playwright/test";
import { logHref } from "@/lib/links";
import type { ParamChanges } from "@/lib/url";
import { type Connected, expect, startOnFixture, test } from "@/test/support/test";

const runId = "manual__2026-11-01T00:00:00+00:00";
const record = (message: string, level = "INFO") =>
  `[2026-11-01T03:04:05.678+0000] {a.py:1} ${level} - ${message}\n`;
const numbered = (from: number, count: number, padding = "") =>
  Array.from({ length: count }, (_, n) => record(`line ${from + n}.${padding}`)).join("");

async function openLog(page: Page, { url }: Connected, dagId: string, taskId: string, extra?: ParamChanges) {
  await page.goto(url + logHref({ dagId, runId, taskId, mapIndex: -1 }, extra));
  return page.getByRole("log");
}

// Airflow 2 strips the codes from what a task prints.
test("colour codes become colour", async ({ page, airflow3 }) => {
  const log = await openLog(page, airflow3, "awkward_logs", "noisy");
  await expect(log.getByText("bold green")).toHaveCSS("font-weight", "600");
  const colourOf = (text: string) =>
    log.getByText(text, { exact: true }).evaluate((span) => getComputedStyle(span).color);
  expect(await colourOf("red")).not.toBe(await colourOf("bold green"));
  await expect(log).not.toContainText("[31m");
});

test("nested and unclosed groups fold, and a match opens them", async ({ page, airflow2, airflow3 }) => {
  for (const product of [airflow2, airflow3]) {
    const log = await openLog(page, product, "awkward_logs", "noisy");
    await expect(log).toContainText("<b>not bold</b>");
    await expect(log.getByText("inside the unclosed group")).toBeVisible();
    await expect(log.getByText("inside outer")).toBeHidden();
    await log.getByRole("button", { name: "Outer" }).click();
    await expect(log.getByText("inside outer")).toBeVisible();
    await expect(log.getByText("inside inner")).toBeHidden();
    await page.getByLabel("Search the whole log").fill("INSIDE inner");
    await expect(log.locator("mark")).toHaveText("inside inner");
  }
});

test("blank and indented lines are kept", async ({ page, airflow3 }) => {
  const log = await openLog(page, airflow3, "awkward_logs", "noisy");
  expect(await log.getByText("of three lines").innerText()).toBe("one record\n\n  of three lines");
  expect(await log.getByText("indented by four").innerText()).toBe("    indented by four");
});

test("the level filter keeps an error's whole traceback", async ({ page, airflow3 }) => {
  const log = await openLog(page, airflow3, "awkward_logs", "chained_failure");
  await expect(log).toContainText("from Airflow");
  await page.getByLabel("Level").selectOption("error");
  await expect(log).not.toContainText("from Airflow");
  await expect(log).toContainText(/KeyError: 'missing'.*direct cause.*RuntimeError: The outer failure/s);
  await expect(page).toHaveURL(/level=error/);
});

test("a run made by `airflow dags test` says that it has no log file", async ({ page, airflow2 }) => {
  await openLog(page, airflow2, "dag_xcom", "ringkas", { run: "manual__2026-11-04T00:00:00+00:00" });
  await expect(page.getByRole("note")).toContainText("write no log file");
});

test.describe("with logs of the test's own", () => {
  let product: Connected;
  test.beforeAll(async () => {
    product = await startOnFixture("2.11-sqlite");
  });
  test.afterAll(() => product.stop());
  const fileOf = (dagId: string, taskId: string) =>
    join(product.fixture.logsDir, `dag_id=${dagId}/run_id=${runId}/task_id=${taskId}/attempt=1.log`);

  test("400,000 lines open at the end; search, copy and download reach them all", async ({ page }) => {
    const whole = numbered(0, 1000) + record("a Needle") + numbered(1000, 399_000, "x".repeat(75));
    await writeFile(fileOf("dag_xcom", "ringkas"), whole);
    const log = await openLog(page, product, "dag_xcom", "ringkas");
    await expect(log.getByText("line 399999.")).toBeInViewport();

    await page.getByLabel("Search the whole log").fill("needle");
    await expect(log.locator("mark")).toBeInViewport();
    await expect(page.getByText("1 of 1", { exact: true })).toBeVisible();
    await expect(page).toHaveURL(/line=/);
    await page.reload();
    await expect(log.locator("[aria-current]")).toContainText("a Needle");
    await expect(log.locator("mark")).toBeInViewport();

    await page.getByRole("button", { name: "Start" }).click();
    await expect(log.getByText("line 0.")).toBeInViewport();
    await expect(async () => {
      await log.press("End");
      await expect(log.getByText("line 700.")).toBeAttached({ timeout: 200 });
    }).toPass();
    await page.getByRole("button", { name: "End" }).click();
    await expect(log.getByText("line 399999.")).toBeInViewport();

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download" }).click(),
    ]);
    expect((await readFile(await download.path(), "utf8")) === whole).toBe(true);
    await page.getByRole("button", { name: "Copy all" }).click();
    await page.getByText("Copied").waitFor();
    expect(await page.evaluate(async () => (await navigator.clipboard.readText()).split("\n").length)).toBe(
      400_002,
    );
  });

  test("a time without a zone is never shifted", async ({ page }) => {
    await writeFile(
      fileOf("02_xcom", "produce_value"),
      `[2026-11-01 03:04:05,678] {a.py:1} INFO - zoneless\n${record("zoned")}`,
    );
    const log = await openLog(page, product, "02_xcom", "produce_value");
    await expect(log.getByRole("link")).toHaveText(["03:04:05", "03:04:05"]);
    await page.getByRole("button", { name: "UTC" }).click();
    await expect(log.getByRole("link")).toHaveText(["03:04:05", "20:04:05"]);
  });

  test("a returned secret is masked until revealed, and masked again after a reload", async ({ page }) => {
    await writeFile(
      fileOf("02_xcom", "consume_via_pull"),
      record("Done. Returned value was: {'password': 'abc'}"),
    );
    const log = await openLog(page, product, "02_xcom", "consume_via_pull");
    await expect(log).toContainText("{'password': '***'}");
    await page.getByRole("button", { name: "Reveal secrets" }).click();
    await expect(log).toContainText("{'password': 'abc'}");
    await page.reload();
    await expect(log).toContainText("{'password': '***'}");
  });

  test("while a task runs, the view stays where it was scrolled to and new lines arrive once", async ({
    page,
  }) => {
    const database = new DatabaseSync(join(product.fixture.folder, "airflow.db"));
    database.exec("update task_instance set state = 'running' where task_id = 'baca_sensor'");
    database.close();
    const file = fileOf("dag_xcom", "baca_sensor");
    await writeFile(file, numbered(0, 200));
    const log = await openLog(page, product, "dag_xcom", "baca_sensor");
    await expect(log.getByText("line 199.")).toBeInViewport();
    await appendFile(file, numbered(200, 100).slice(0, -4));
    await expect(log.getByText("line 298.")).toBeInViewport();

    const reading = log.getByText("line 100.");
    await reading.scrollIntoViewIfNeeded();
    const place = await reading.boundingBox();
    await appendFile(file, `99.\n${numbered(300, 100)}`);
    await expect(log.getByText("line 399.")).toBeAttached();
    expect(await reading.boundingBox()).toEqual(place);
    expect(await log.getByText(/^line/).allTextContents()).toEqual(
      Array.from({ length: 400 }, (_, n) => `line ${n}.`),
    );

    await page.getByRole("button", { name: "Follow" }).click();
    await appendFile(file, numbered(400, 50));
    await expect(log.getByText("line 449.")).toBeInViewport();
  });
});
