import { fill } from "@/bench/fill";
import { planOf } from "@/bench/shapes";
import { openFixture } from "@/test/support/fixtures";
import { startProduct } from "@/test/support/product";
import { expect, test } from "@/test/support/test";

test("a long search shows its hits and progress as it goes, and can be stopped and resumed", async ({
  page,
}) => {
  const fixture = await openFixture("2.11-sqlite");
  const plan = planOf("typical", 150_000);
  await fill(fixture.databaseUrl, plan);
  const product = await startProduct(["--database-url", fixture.databaseUrl]);
  try {
    // Held back from its first hit on, so that the search is still under way however fast this machine is.
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const hits = page.locator("tbody mark");
    await page.route("**/api/xcoms?*", async (route) => {
      if ((await hits.count()) > 0) await released;
      await route.continue();
    });
    await page.goto(`${product.url}/?q=${encodeURIComponent('"suhu": 9999,')}`);
    await expect(hits.first()).toHaveText('"suhu": 9999,');
    await page.getByRole("button", { name: "Stop" }).click();
    await expect(page.getByText(/Stopped at \d+% of the runs/)).toBeVisible();
    release();
    await page.getByRole("button", { name: "Go on" }).click();
    await expect(page.getByRole("progressbar")).toBeHidden({ timeout: 80_000 });
    const holders = plan.runs.filter((run) =>
      plan.kinds[run.kind]?.some((task) => task.keys.some(([, style]) => /kb|mb/.test(style))),
    );
    // The recorded run of payload_sizes holds the same list.
    await expect(hits).toHaveCount(holders.length + 1);
  } finally {
    await product.stop();
    await fixture.close();
  }
});

test("Holds a secret lists the masked XComs, and the mask itself is not found", async ({
  page,
  airflow3,
}) => {
  await page.goto(`${airflow3.url}/?dag=awkward_values`);
  await page.getByRole("button", { name: "More filters" }).click();
  await page.getByLabel("Holds a secret").check();
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("button", { name: "Remove filter: Holds a secret" })).toBeVisible();
  const rows = page.locator("tbody tr");
  await expect(rows.filter({ hasNotText: "***" })).toHaveCount(0);
  expect(await rows.count()).toBeGreaterThan(0);
  await page.goto(`${airflow3.url}/?q=***`);
  await expect(page.getByText("No XCom matches")).toBeVisible();
});
