import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { withParams } from "@/lib/url";
import { expect, test } from "@/test/support/test";

const rows = (page: Page) => page.getByRole("table", { name: "XComs" }).locator("tbody tr");
const column = (page: Page, name: string) =>
  rows(page).locator(`xpath=td[count(//th[normalize-space()="${name}"]/preceding-sibling::th) + 1]`);
const header = (page: Page, name: string) => page.getByRole("columnheader").filter({ hasText: name });
const panel = (page: Page) => page.getByRole("complementary", { name: "XCom details" });

/** Resolves once the page is interactive. */
async function open(page: Page, url: string) {
  await page.goto(url, { waitUntil: "networkidle" });
}

test("shows 22 or more rows with their values, the value widest, from one request", async ({
  page,
  airflow3,
}) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname));
  await open(page, airflow3.url);
  await expect(rows(page).nth(21)).toBeInViewport({ ratio: 1 });
  await expect(page.getByText(/^1–50 of \d+ XComs/)).toBeVisible();
  expect(requests.filter((path) => path.startsWith("/api/"))).toEqual(["/api/xcoms/count"]);
  const widths = await page
    .getByRole("columnheader")
    .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().width));
  expect((await header(page, "Value").boundingBox())?.width).toBe(Math.max(...widths));
  expect(await (await page.request.get(`${airflow3.url}/?key=big_int`)).text()).toMatch(
    /<td.*>9007199254740993</,
  );
});

test("filters suggest, narrow one another, take several values and follow Back", async ({
  page,
  airflow3,
}) => {
  await open(page, airflow3.url);
  const dag = page.getByRole("combobox", { name: "Filter by DAG" });
  const options = page.getByRole("listbox").getByRole("option");
  await dag.fill(" G_XCO ");
  await options.filter({ hasText: "dag_xcom" }).click();
  await expect(column(page, "DAG")).toHaveText(Array(5).fill("dag_xcom"));

  await page.getByRole("combobox", { name: "Filter by Task" }).click();
  await expect(options).toHaveText(["baca_sensor", "ringkas"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(column(page, "Task")).toHaveText(["ringkas", "ringkas"]);
  await page.goBack();
  await expect(rows(page)).toHaveCount(5);

  await dag.fill("PRICE");
  await dag.press("Enter");
  await expect(rows(page)).toHaveCount(11);
  await page.getByRole("button", { name: "Remove filter: DAG dag_xcom" }).click();
  await expect(rows(page)).toHaveCount(6);
  await expect(page).not.toHaveURL(/dag_xcom/);
  await page.reload();
  await expect(rows(page)).toHaveCount(6);
});

test("a click on a name filters by it, whatever the name holds", async ({ page, airflow2 }) => {
  for (const key of ["a/b", "with space", "hash#tag", "한글", "50%_off"]) {
    await open(page, `${airflow2.url}/?task=odd_keys`);
    await rows(page).getByText(key, { exact: true }).click();
    await expect(column(page, "Value")).toHaveText([`"under ${key}"`]);
  }
});

test("dates are typed and shown in the chosen zone", async ({ page, airflow3 }) => {
  await open(page, `${airflow3.url}/?task=process_data`);
  await page.getByRole("button", { name: "UTC" }).click();
  await expect(page.getByText("times in America/Los_Angeles")).toBeVisible();
  await page.getByRole("button", { name: "More filters" }).click();
  const until = page.getByLabel("Logical date until");
  await until.fill("01/11/2026");
  await until.press("Enter");
  await expect(page.getByText("could be day-first or month-first")).toBeVisible();
  await until.fill("1 Nov 2026 4:10 pm");
  await until.press("Enter");
  await expect(column(page, "Logical date")).toHaveText(["2026-11-01 16:10:00", "2026-11-01 16:00:00"]);
});

test("marks bookkeeping keys, gaps in map indexes, iterations and earlier tries", async ({
  page,
  airflow3,
}) => {
  await open(page, `${airflow3.url}/?dag=fan_out&dag=looping`);
  await expect(rows(page).filter({ hasText: "skipmixin_key" })).toContainText("Airflow's own");
  await expect(rows(page).filter({ hasText: "no value at index 1" }).locator("td").nth(3)).toHaveText("2");
  await expect(rows(page).filter({ hasText: "refine.step" })).toContainText([
    "iteration 1",
    "iteration 2",
    "iteration 3",
  ]);
  await page.getByRole("button", { name: "More filters" }).click();
  await page.getByLabel("Hide Airflow's bookkeeping keys").check();
  await page.getByLabel("Include earlier tries").check();
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(rows(page).filter({ hasText: "earlier try 1" })).toHaveCount(1);
  await expect(rows(page).filter({ hasText: "skipmixin_key" })).toHaveCount(0);
});

test("columns sort, hide and resize, and stay so", async ({ page, airflow3 }) => {
  await open(page, airflow3.url);
  await page.getByRole("button", { name: "Size", exact: true }).click();
  await expect(column(page, "Size").first()).toHaveText("▲ 298,890 B");
  const handle = await page.getByRole("separator", { name: "Width of DAG" }).boundingBox();
  await page.mouse.move((handle?.x ?? 0) + 4, (handle?.y ?? 0) + 4);
  await page.mouse.down();
  await page.mouse.move((handle?.x ?? 0) + 64, (handle?.y ?? 0) + 4);
  await page.mouse.up();
  const before = await page.getByRole("columnheader").count();
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Run" }).uncheck();
  await page.reload();
  await expect(header(page, "Size")).toHaveAttribute("aria-sort", "descending");
  await expect(page.getByRole("columnheader")).toHaveCount(before - 1);
  expect((await header(page, "DAG").boundingBox())?.width).toBe(184);
});

test("the keyboard pages, moves, opens and closes, and a panel can be linked to", async ({
  page,
  airflow3,
}) => {
  await open(page, `${airflow3.url}/?dag=dag_xcom&limit=2`);
  await page.keyboard.press("]");
  await expect(page.getByRole("button", { name: "Previous page" })).toBeEnabled();
  await page.keyboard.press("[");
  await expect(page.getByRole("button", { name: "Previous page" })).toBeDisabled();
  for (const key of ["j", "Enter", "ArrowDown"]) await page.keyboard.press(key);
  await expect(panel(page)).toContainText("26.6");
  await expect(page).toHaveURL(/xcom=/);
  const id = new URL(page.url()).searchParams.get("xcom");
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await expect(rows(page).nth(1)).toBeFocused();
  await open(page, `${airflow3.url}/?dag=fan_out&xcom=${id}`);
  await expect(panel(page)).toContainText("26.6");
});

test("a search highlights its match, and the export holds the same rows", async ({ page, airflow2 }) => {
  await open(page, airflow2.url);
  await page.keyboard.press("/");
  await page.keyboard.type("하세요 세");
  await page.keyboard.press("Enter");
  await expect(rows(page).filter({ hasText: "awkward_values" }).locator("mark")).toHaveText("하세요 세");
  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "JSON Lines" }).click();
  const lines = (await readFile(await (await download).path(), "utf8")).trimEnd().split("\n");
  expect(lines).toHaveLength(await rows(page).count());
  expect(lines.map((line) => JSON.parse(line).value)).toContain("안녕하세요 세계");
});

test("a bad address and an empty result each say what to do", async ({ page, airflow3 }) => {
  await open(page, `${airflow3.url}/?cursor=nonsense`);
  await expect(page.getByText("This cursor is damaged")).toBeVisible();
  await page.getByRole("button", { name: "Leave out cursor" }).click();
  await expect(rows(page)).toHaveCount(50);
  await open(page, `${airflow3.url}/?dag=nothing`);
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(rows(page)).toHaveCount(50);
});

test("at 390 px the value is in view and nothing scrolls sideways", async ({ page, airflow3 }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, `${airflow3.url}/?key=big_int`);
  await expect(rows(page).getByText("9007199254740993")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  for (const part of [
    rows(page).locator("[data-filter=run]"),
    rows(page).locator("time").first(),
    page.getByRole("link", { name: "Status" }),
  ])
    await expect(part).toBeInViewport();
  await expect(page.getByRole("link", { name: "Status" })).toBeInViewport({ ratio: 1 });
});

test("at 1280 px the columns fit, empty ones are left out, and a match is in sight and is gone to", async ({
  page,
  airflow3,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const overflow = () => page.locator("#rows").evaluate((list) => list.scrollWidth - list.clientWidth);
  await open(page, `${airflow3.url}/?dag=fan_out`);
  await expect(page.getByRole("columnheader")).toHaveCount(10);
  expect(await overflow()).toBe(0);

  await open(page, withParams(`${airflow3.url}/`, { q: '"suhu": 9999,' }));
  await expect(header(page, "Map")).toHaveCount(0);
  await expect(rows(page).locator("mark")).toBeInViewport({ ratio: 1 });
  await rows(page).locator("mark").click();
  await expect(panel(page).getByRole("treeitem", { selected: true }).locator("mark")).toHaveText("9999");
  await expect(panel(page).getByRole("treeitem", { selected: true })).toBeInViewport();
});

test("the footer says which rows these are", async ({ page, airflow3 }) => {
  await open(page, `${airflow3.url}/?limit=25`);
  for (const [key, range] of [
    ["]", "26–50"],
    ["]", "51–75"],
    ["[", "26–50"],
  ] as const) {
    const before = page.url();
    await page.keyboard.press(key);
    await expect(page).not.toHaveURL(before);
    await expect(page.getByText(new RegExp(`^${range} of \\d+ XComs`))).toBeVisible();
  }
  await page.reload();
  await expect(page.getByText(/^26–50 of/)).toBeVisible();
});
