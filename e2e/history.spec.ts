import { gzipSync } from "node:zlib";
import { changesOn } from "@/test/support/changes";
import { expect, test } from "@/test/support/test";

const PRICES = "/history?dag=price_tracking&task=process_data";

test("charts a field over a day, and a point opens its XCom", async ({ page, demo }) => {
  await page.goto(demo.url + PRICES);
  const chart = page.getByRole("region", { name: "Chart" });
  await expect(chart).toContainText("Every value");
  await expect(chart.getByRole("img")).toHaveAccessibleName(/14\d numbers from 6\d{4}\.\d+ to/);
  await chart.getByLabel("What to chart").selectOption("size");
  await expect(page).toHaveURL(/=size/);
  await page.reload();
  await expect(chart.getByRole("img")).toHaveAccessibleName(/from \d\d to \d\d$/);
  await chart.getByRole("img").click();
  await expect(page.getByRole("complementary", { name: "XCom details" })).toContainText("process_data");
});

test("says when it shows a window, and pages back", async ({ page, demo }) => {
  await page.goto(`${demo.url}${PRICES}&limit=100`);
  await expect(page.getByText("A window of 100 values")).toBeVisible();
  await page.getByRole("button", { name: "Older" }).click();
  await expect(page.getByRole("cell", { name: "first" })).toBeVisible();
  await page.goBack();
  await expect(page.getByText("100 values, 100 changes")).toBeVisible();
});

test("the panel's history names the missing run, and leads to a diff", async ({ page, demo }) => {
  const { id } = await changesOn(demo.url).row({ dag: "dag_xcom", task: "ringkas" });
  await page.goto(`${demo.url}/?xcom=${id}`);
  await page.getByRole("tab", { name: "History" }).click();
  const table = page.getByRole("table", { name: "Values over runs" });
  await expect(table.getByRole("row").filter({ hasText: "missing" }).last()).toContainText("failed");
  await table.getByRole("link", { name: "changed" }).last().click();
  const changes = page.getByRole("list", { name: "Differences" }).getByRole("listitem");
  await expect(changes.filter({ hasText: "maksimum" })).toHaveText(/int → float.*26.*30\.5/);
});

test("the form finds a history, and says when there is none", async ({ page, demo }) => {
  await page.goto(`${demo.url}/history`);
  await page.getByLabel("DAG").fill(" dag_xcom ");
  await page.getByLabel("Task").fill("Ringkas");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No run has this value")).toBeVisible();
  await page.getByLabel("Task").fill("baca_sensor");
  await page.keyboard.press("Enter");
  const picks = page.getByRole("checkbox");
  await picks.nth(-1).check();
  await picks.nth(-2).check();
  await page.getByRole("link", { name: "Diff the two" }).click();
  await expect(page.getByText("1 removed, 3 changed")).toBeVisible();
});

test("a failed run is compared with the last good one", async ({ page, demo }) => {
  const rows = await changesOn(demo.url).rows({ dag: "dag_xcom", task: "baca_sensor" });
  const run = rows.findLast((row) => row.preview === "[]")?.runId ?? "";
  await page.goto(`${demo.url}/compare?${new URLSearchParams({ dag: "dag_xcom", run })}`);
  await expect(page.getByText("1 changed, 1 removed.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Differences" })).toContainText("27.5");
  await page.getByRole("button", { name: "Swap" }).click();
  await expect(page.getByText("1 changed, 1 added.")).toBeVisible();
  await page.getByRole("button", { name: "Previous successful run" }).click();
  await expect(page.getByRole("region", { name: "Before: the previous successful run" })).toBeVisible();
});

test("large values are compared in the decoding process", async ({ request, demo }) => {
  const rows = await changesOn(demo.url).rows({ dag: "payload_sizes" });
  const after = rows.findLast((row) => row.bytes === 298_890);
  const before = rows.findLast((row) => row.taskId === after?.taskId);
  const diff = await (
    await request.get(`${demo.url}/api/diff?before=${before?.id}&after=${after?.id}`)
  ).json();
  expect(diff.counts).toEqual({ added: 9500, removed: 0, changed: 0 });
});

test("compressed text is decoded, and long texts differ line by line", async ({ page, demo }) => {
  const api = changesOn(demo.url);
  const place = { dag: "dag_xcom", task: "ringkas", run: (await api.row({ task: "ringkas" })).runId };
  const query = Array.from({ length: 40 }, (_, n) => `select ${n} from orders`).join("\n");
  const values = {
    packed: gzipSync('{"city": "Trondheim"}').toString("base64"),
    before: query,
    after: query.replace("select 3 ", "select 3\u00a0").replace("30 from orders", "30 from returns"),
  };
  const ids = [];
  for (const [key, value] of Object.entries(values))
    ids.push((await api.add({ ...place, key, text: JSON.stringify(value) })).id ?? "");

  await page.goto(`${demo.url}/?xcom=${ids[0]}`);
  await page.getByRole("tab", { name: "Decoded" }).click();
  await expect(page.getByRole("complementary")).toContainText(/unpacked with gzip.*Trondheim/);
  await page.goto(`${demo.url}/diff?before=${ids[1]}&after=${ids[2]}`);
  await expect(page.locator("ins")).toHaveText([/00A0/i, "returns"]);
  await expect(page.getByRole("list", { name: "Differences" })).toContainText(/line 4.*line 31/);
  for (const id of ids) await api.remove(id);
});
