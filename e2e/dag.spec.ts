import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { withParams } from "@/lib/url";
import { expect, test } from "@/test/support/test";

const table = (page: Page) => page.getByRole("table", { name: "Fields over runs" });
const rows = (page: Page) => table(page).locator("tbody tr");
const open = (page: Page, url: string) => page.goto(url, { waitUntil: "networkidle" });

test("a DAG's page opens with what changed, and a finding leads to its diff", async ({ page, demo }) => {
  await open(page, `${demo.url}/runs`);
  await page.getByRole("navigation", { name: "DAGs" }).getByRole("link", { name: "daily_orders" }).click();
  await page.getByRole("button", { name: /^Show all \d+$/ }).click();
  const findings = page.getByRole("list", { name: "Findings" }).getByRole("listitem");
  for (const words of [
    /rows fell to 12 on/,
    /updated_until stopped moving/,
    /price rose on/,
    /status was "partial"/,
  ])
    await expect(findings.filter({ hasText: words })).toHaveCount(1);
  await findings.filter({ hasText: "rows fell" }).getByRole("button", { name: "Chart" }).click();
  const chart = page.getByRole("region", { name: "Chart" });
  await expect(chart.locator("[data-marks]")).toHaveAttribute("data-marks", "1");
  await chart.getByRole("slider").focus();
  for (let day = 0; day < 40; day++) await page.keyboard.press("ArrowLeft");
  await expect(chart.locator("figcaption")).toContainText(/: 12 extract · rows fell/);
  await findings.filter({ hasText: "was renamed to region_id" }).getByRole("link", { name: "Diff" }).click();
  await expect(page.getByRole("list", { name: "Differences" })).toContainText("region_id");
});

test("its table sorts, takes conditions and columns, exports, and lives in the address", async ({
  page,
  demo,
}) => {
  await open(page, `${demo.url}/dag?dag=daily_orders&column=extract/rows`);
  await table(page).getByRole("button", { name: "extract rows" }).click();
  await expect(rows(page).first().getByRole("cell").last()).toHaveText("▲ 12");
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "(conf)/incident" }).check();
  await page.keyboard.press("Escape");
  await page.getByLabel("Keep the runs where").fill("rwos<100");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "rows", exact: true }).click();
  await expect(page).toHaveURL(/where=rows/);
  await page.reload({ waitUntil: "networkidle" });
  await expect(rows(page)).toHaveText([/12short file$/]);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "CSV" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toMatch(
    /extract\/rows,\(conf\)\/incident\r\n[^\n]*,12,short file\r\n$/,
  );
  await rows(page).getByRole("link", { name: "▲ 12" }).click();
  await expect(page.getByRole("region", { name: "Selection" })).toContainText('["rows"]');
});

test("the search box takes a condition, says so, and a node of a value offers one and a column", async ({
  page,
  demo,
}) => {
  await open(page, demo.url);
  const [box, xcoms] = [
    page.getByRole("searchbox"),
    page.getByRole("table", { name: "XComs" }).locator("tbody tr"),
  ];
  await box.fill("partial");
  await expect(box).toHaveAccessibleDescription("text");
  await box.fill("rows < 100");
  await expect(box).toHaveAccessibleDescription("condition");
  await box.press("Enter");
  await expect(xcoms).toHaveText([/daily_orders.*rows: 12/]);
  await xcoms.locator("mark").click();
  await page.getByRole("treeitem", { name: /status/ }).click();
  await page.getByRole("button", { name: "Filter by this" }).click();
  await expect(page.getByRole("button", { name: 'Remove filter: Where status == "complete"' })).toBeVisible();
  await page.getByRole("treeitem", { name: /totals/ }).click();
  await page.getByRole("link", { name: "Add as a column" }).click();
  await expect(table(page).getByRole("columnheader").last()).toContainText("len(totals)");
});

test("Compare puts the unusual first, and folds what differs in every run", async ({ page, demo }) => {
  const { findings } = await (await page.request.get(`${demo.url}/api/drift?dag=daily_orders`)).json();
  const { runId } = findings.find(({ kind }: { kind: string }) => kind === "new_value");
  await open(page, withParams(`${demo.url}/compare`, { dag: "daily_orders", run: runId }));
  const differing = page.getByRole("list", { name: "XComs that differ" }).locator("> li");
  await expect(differing).toHaveText([/extract.*"partial" for the first time/]);
  await expect(page.getByRole("list", { name: "Differences", exact: true }).getByRole("listitem")).toHaveText(
    [/status/],
  );
  await page.getByRole("button", { name: "2 XComs that differ in every run" }).click();
  await expect(differing).toHaveCount(3);

  // The last run failed before `report`, whose price had risen weeks before.
  await open(page, withParams(`${demo.url}/compare`, { dag: "daily_orders", run: findings[0].runId }));
  await expect(differing).toHaveText([/extract.*was renamed/, /load/, /report/]);
  await expect(differing.last()).not.toContainText("rose");
});
