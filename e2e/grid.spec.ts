import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, test } from "@/test/support/test";

const rows = (page: Page) => page.getByRole("table", { name: "XComs" }).locator("tbody tr");
const column = (page: Page, nth: number) => rows(page).locator(`td:nth-child(${nth})`);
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
  await expect(page.getByText(/^50 of \d+ XComs/)).toBeVisible();
  expect(requests.filter((path) => path.startsWith("/api/"))).toEqual(["/api/xcoms/count"]);
  const widths = await page
    .getByRole("columnheader")
    .evaluateAll((cells) => cells.map((cell) => cell.clientWidth));
  expect(widths.indexOf(Math.max(...widths))).toBe(6);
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
  await expect(column(page, 1)).toHaveText(Array(5).fill("dag_xcom"));

  await page.getByRole("combobox", { name: "Filter by Task" }).click();
  await expect(options).toHaveText(["baca_sensor", "ringkas"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(column(page, 3)).toHaveText(["ringkas", "ringkas"]);
  await page.goBack();
  await expect(rows(page)).toHaveCount(5);

  await dag.fill("PRICE");
  await dag.press("Enter");
  await expect(rows(page)).toHaveCount(11);
  await page.getByRole("button", { name: "Remove filter: DAG dag_xcom" }).click();
  await expect(rows(page)).toHaveCount(6);
  await page.reload();
  await expect(rows(page)).toHaveCount(6);
});

test("a click on a name filters by it, whatever the name holds", async ({ page, airflow2 }) => {
  for (const key of ["a/b", "with space", "hash#tag", "한글", "50%_off"]) {
    await open(page, `${airflow2.url}/?task=odd_keys`);
    await rows(page).getByText(key, { exact: true }).click();
    await expect(column(page, 7)).toHaveText([`"under ${key}"`]);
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
  await expect(column(page, 10)).toHaveText(["2026-11-01 16:10:00", "2026-11-01 16:00:00"]);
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
  await expect(column(page, 8).first()).toHaveText("▲ 298,890 B");
  const handle = await page.getByRole("separator", { name: "Width of DAG" }).boundingBox();
  await page.mouse.move((handle?.x ?? 0) + 4, (handle?.y ?? 0) + 4);
  await page.mouse.down();
  await page.mouse.move((handle?.x ?? 0) + 64, (handle?.y ?? 0) + 4);
  await page.mouse.up();
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Run" }).uncheck();
  await page.reload();
  await expect(header(page, "Size")).toHaveAttribute("aria-sort", "descending");
  await expect(page.getByRole("columnheader")).toHaveCount(9);
  expect((await header(page, "DAG").boundingBox())?.width).toBe(188);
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
  await page.getByRole("button", { name: "Start over" }).click();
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
});
