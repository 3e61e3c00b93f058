import type { Page } from "@playwright/test";
import { withParams } from "@/lib/url";
import { expect, test } from "@/test/support/test";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const copied = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

async function alertFor(page: Page, url: string): Promise<string> {
  const { runId } = await (await page.request.get(`${url}/api/failure?dag=daily_orders`)).json();
  return `https://airflow.example/dags/daily_orders/runs/${runId}/tasks/load?try_number=1`;
}

test("a pasted alert leads to the cause, its evidence, its log and its inputs", async ({ page, demo }) => {
  await page.goto(`${demo.url}/storage`, { waitUntil: "networkidle" });
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `Task failed: ${await alertFor(page, demo.url)}`,
  );
  await page.keyboard.press("ControlOrMeta+v");
  const why = page.getByRole("region", { name: "Why it failed" });
  await expect(why.getByRole("article")).toHaveText([/KeyError: 'region'.*total\["region"\]/]);
  await expect(page.getByRole("log")).toContainText("KeyError");

  await why.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect
    .poll(() => copied(page))
    .toContain(`\`region_id\` is there instead. [Evidence](<${demo.url}/diff?`);
  await why.getByRole("button", { name: "Copy inputs as Python" }).click();
  await expect.poll(() => copied(page)).toMatch(/kwargs = \{\n +"batch"/);
  await why.getByRole("link", { name: "Log at this line" }).click();
  await expect(page).toHaveURL(/line=\d+/);
  await why.getByRole("link", { name: "Evidence" }).first().click();
  await expect(page.getByRole("list", { name: "Differences" })).toContainText("region_id");
});

test("the palette and /open take an address, and one that is not understood says so", async ({
  page,
  demo,
}) => {
  const address = await alertFor(page, demo.url);
  const { headers } = await fetch(withParams(`${demo.url}/open`, { url: address }), { redirect: "manual" });
  expect(headers.get("location")).toMatch(/^\/run\?dag=daily_orders&run=manual__.*&task=load/);

  await page.goto(`${demo.url}/open?url=https://airflow.example/connections`, { waitUntil: "networkidle" });
  await expect(page.getByText("That address is not understood")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill(address);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "load failed." })).toBeVisible();
});

test("an XCom's panel and its Delete dialog name its readers", async ({ page, demo }) => {
  await page.goto(`${demo.url}/?dag=01_xcoms&key=hello`, { waitUntil: "networkidle" });
  await page.getByText('"world"').first().click();
  await page.getByRole("tab", { name: "Readers" }).click();
  const readers = [/pull_options \/ pull_from_another_dag pulls it/, /pull_value_from_xcom.*possible/];
  await expect(page.getByRole("region", { name: "Readers" }).getByRole("listitem")).toHaveText(readers);
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(readers);
});
