import { fill } from "@/bench/fill";
import { planOf } from "@/bench/shapes";
import { expect, startOnFixture, test } from "@/test/support/test";

test("shows what fills the table, and links into the grid", async ({ page, demo }) => {
  await page.goto(`${demo.url}/storage`);
  await expect(page.getByText(/^Exact: counted/)).toBeVisible();
  await expect(page.getByRole("row").nth(1)).toHaveText(/^payload_sizes.*▲ \d+$/);
  await expect(page.getByText("One value can hold 268.4 MB here")).toBeVisible();
  await page.getByRole("tab", { name: "Largest values" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("298,890 B");
  await page.getByRole("row").nth(1).getByRole("link").click();
  await expect(page.getByRole("complementary", { name: "XCom details" })).toContainText("298,890 B");
});

test("says how much a clean would remove", async ({ page, airflow2 }) => {
  const { total } = await (await page.request.get(`${airflow2.url}/api/storage`)).json();
  await page.goto(`${airflow2.url}/storage?before=2000-01-01`, { waitUntil: "networkidle" });
  const remedies = page.getByRole("region", { name: "Limits and remedies" });
  await expect(remedies).toContainText(": 0 of them");
  await remedies.getByLabel("pushed before").fill("2999-01-01");
  await expect(remedies).toContainText(`: ${total.rows} of them`);
  await expect(remedies).toContainText("--clean-before-timestamp '2999-01-01 00:00:00+00:00'");
  await expect(remedies).toContainText(/first copies the rows.*stay in the store/);
  await page.goto(`${airflow2.url}/storage?before=2026-13-45`);
  await expect(remedies).toContainText("2026-13-45");
  await expect(remedies).not.toContainText("--clean-before-timestamp");
});

test("an exact count can be cancelled, and replaces the estimate when it ends", async ({ page }) => {
  const product = await startOnFixture("2.11-sqlite");
  await fill(product.fixture.databaseUrl, planOf("typical", 45_000));
  await page.route("**/api/storage/exact", () => {}, { times: 1 });
  await page.goto(`${product.url}/storage`, { waitUntil: "networkidle" });
  await expect(page.getByText(/^Estimated from a sample/)).toBeVisible();
  await page.getByRole("button", { name: "Count exactly" }).click();
  await expect(page.getByRole("progressbar", { name: "Counting" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Count exactly" }).click();
  await expect(page.getByText(/^Exact: counted 4\d,\d{3} XComs/)).toBeVisible();
  await product.stop();
});
