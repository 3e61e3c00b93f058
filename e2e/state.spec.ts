/** Pages keep their state, also while answers are slow. */

import type { Page } from "@playwright/test";
import { xcomHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { changesOn } from "@/test/support/changes";
import { execute } from "@/test/support/fixtures";
import { expect, startOnFixture, test } from "@/test/support/test";

const TASK = { dag: "dag_xcom", task: "ringkas" };
const rows = (page: Page) => page.getByRole("table", { name: "XComs" }).locator("tbody tr");
const panel = (page: Page) => page.getByRole("complementary", { name: "XCom details" });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();
const open = (page: Page, url: string) => page.goto(url, { waitUntil: "networkidle" });

/** Holds these answers back until the function that it resolves to is called. */
async function holdBack(page: Page, path: string): Promise<() => void> {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  await page.route(
    (url) => url.pathname === path,
    (route) => released.then(() => route.continue()),
  );
  return release;
}

async function added(url: string, key: string) {
  const api = changesOn(url);
  await api.add({ ...TASK, run: (await api.row(TASK)).runId, key, text: '"first"' });
  return { api, id: (await api.row({ ...TASK, key })).id };
}

test("the panel of a row that is off the page follows an edit and a reload", async ({ page, demo }) => {
  const { api, id } = await added(demo.url, "off_page");
  await open(page, `${demo.url}/?dag=fan_out&xcom=${id}`);
  await press(page, "Edit");
  await page.getByLabel("Value as JSON").fill('"second"');
  await press(page, "Review");
  await press(page, "Save");
  await expect(panel(page).getByRole("region", { name: "Value" })).toHaveText("second");
  await api.edit(id, '"third!"');
  await press(page, "Load the rows again");
  await expect(panel(page).getByRole("region", { name: "Value" })).toHaveText("third!");
  await api.remove(id);
});

test("a search that is still loading survives the panel's opening and closing", async ({
  page,
  airflow3,
}) => {
  await open(page, airflow3.url);
  const release = await holdBack(page, "/api/xcoms");
  await page.getByLabel("Search inside values").fill("rata_rata");
  await page.keyboard.press("Enter");
  await rows(page).locator("td:has(div)").first().click();
  await expect(panel(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  release();
  await expect(rows(page).locator("mark")).toHaveText(["rata_rata", "rata_rata"]);
  await expect(page).toHaveURL(/q=rata_rata/);
});

test("Filter by this replaces a filter on part of the name", async ({ page, airflow3 }) => {
  const { id } = await changesOn(airflow3.url).row(TASK);
  await open(page, `${airflow3.url}/?task_has=s&xcom=${id}`);
  await panel(page).getByRole("button", { name: "ringkas" }).click();
  await expect(rows(page)).toHaveCount(2);
});

test("the editor keeps its text on Esc, when the value goes, and when a reload fails", async ({
  page,
  demo,
}) => {
  const { api, id } = await added(demo.url, "kept");
  await open(page, `${demo.url}/?key=kept&xcom=${id}`);
  await press(page, "Edit");
  const [dialog, text] = [page.getByRole("dialog"), page.getByLabel("Value as JSON")];
  await text.fill('"mine"');
  await page.keyboard.press("Escape");
  await expect(dialog).toContainText("has not been saved");

  await api.edit(id, '"theirs"');
  await press(page, "Review");
  await page.route("**/draft", (route) => route.abort(), { times: 1 });
  await press(page, "Keep my text and review it against the new value");
  await expect(dialog).toContainText("did not answer");
  await expect(text).toHaveValue('"mine"');

  await api.remove(id);
  // Behind the dialog, as when a watched run changes.
  await page.locator("[aria-label='Load the rows again']").dispatchEvent("click");
  await expect(page.getByText("No XCom matches")).toBeAttached();
  await expect(text).toHaveValue('"mine"');
  await press(page, "Discard it and close");
  await expect(dialog).toBeHidden();
});

test("a failed export says why, and leaves the page as it is", async ({ page, airflow3 }) => {
  await open(page, airflow3.url);
  const error = { code: "query_timeout", message: "The database did not answer." };
  await page.route("**/api/xcoms/export?*", (route) => route.fulfill({ status: 504, json: { error } }));
  await press(page, "Export");
  await page.getByRole("link", { name: "CSV" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText(error.message);
  await expect(rows(page)).toHaveCount(50);
});

test("a slip in the map filter costs no other filter", async ({ page, airflow3 }) => {
  await open(page, `${airflow3.url}/?dag=dag_xcom`);
  await press(page, "More filters");
  await page.getByLabel("Map index").fill("1,x");
  await press(page, "Apply");
  await expect(page.getByRole("dialog")).toContainText("not a list of map indexes");
  await expect(rows(page)).toHaveCount(5);
  await open(page, `${airflow3.url}/?dag=dag_xcom&map=1,x`);
  await press(page, "Leave out map");
  await expect(rows(page)).toHaveCount(5);
});

test("History, Compare, Diff and Storage come with their answers", async ({ request, airflow3 }) => {
  const [after, before] = await changesOn(airflow3.url).rows(TASK);
  for (const [path, query, shown] of [
    ["/history", TASK, /<td.*rata_rata/],
    ["/compare", { dag: TASK.dag }, /<h2[^>]*>After/],
    ["/diff", { before: before?.id, after: after?.id }, /<h2[^>]*>After/],
    ["/storage", {}, /<td.*payload_sizes/],
  ] as const)
    expect(await (await request.get(withParams(airflow3.url + path, query))).text(), path).toMatch(shown);
});

test("a second press of Show or Compare asks again", async ({ page, demo }) => {
  const { api, id } = await added(demo.url, "again");
  const run = (await api.row(TASK)).runId;
  for (const [button, path, query] of [
    ["Show", "/history", { ...TASK, key: "again" }],
    ["Compare", "/compare", { ...TASK, run }],
  ] as const) {
    await open(page, withParams(demo.url + path, query));
    await api.edit(id, `"after ${button}"`);
    await press(page, button);
    await expect(page.getByText(`"after ${button}"`)).toBeVisible();
  }
  await api.remove(id);
});

test("the list of runs follows Airflow", async ({ page }) => {
  const product = await startOnFixture("2.11-sqlite");
  await open(page, `${product.url}/runs?dag=fan_out`);
  await execute(product.fixture.databaseUrl, "update dag_run set state = 'running' where dag_id = 'fan_out'");
  await expect(page.getByRole("table", { name: "Runs" })).toContainText("running");
  await page.goto("about:blank");
  await product.stop();
});

test("the focus goes from the search box to the rows, into the panel and back", async ({
  page,
  airflow3,
}) => {
  await open(page, airflow3.url);
  const release = await holdBack(page, "/api/xcoms");
  await page.getByLabel("Search inside values").fill("rata_rata");
  await page.keyboard.press("Enter");
  release();
  await expect(rows(page)).toHaveCount(2);
  await expect(rows(page).first()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(panel(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(rows(page).first()).toBeFocused();
});

test("one Enter in the palette is enough, however slow its names are", async ({ page, airflow3 }) => {
  await open(page, `${airflow3.url}/status`);
  const release = await holdBack(page, "/api/suggest");
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill("ringk");
  await page.keyboard.press("Enter");
  release();
  await expect(page).toHaveURL(/task=ringkas/);
});

test("text typed into a value's search is kept when the view changes", async ({ page, airflow3 }) => {
  const row = await changesOn(airflow3.url).row({ dag: "payload_sizes", sort: "size", order: "desc" });
  await open(page, airflow3.url + xcomHref(row));
  await panel(page).getByRole("searchbox").fill("9876");
  await panel(page).getByRole("tab", { name: "Tree" }).click();
  await expect(panel(page).getByRole("treeitem", { selected: true }).locator("mark")).toHaveText("9876");
});

test("a filter survives the router putting back an address that it is late with", async ({
  page,
  airflow3,
}) => {
  await open(page, `${airflow3.url}/?dag=dag_xcom`);
  await rows(page).locator("[data-filter=task]", { hasText: "ringkas" }).first().click();
  await expect(page).toHaveURL(/task=ringkas/);
  await expect(rows(page).first()).toContainText("ringkas");
  await page.evaluate(() => history.replaceState(history.state, "", "/?dag=dag_xcom"));
  await rows(page).first().press("Enter");
  await expect(page).toHaveURL(/task=ringkas.*xcom=/);
});
