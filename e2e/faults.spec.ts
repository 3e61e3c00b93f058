import { appendFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { changesOn } from "@/test/support/changes";
import { execute } from "@/test/support/fixtures";
import { startProduct } from "@/test/support/product";
import { run } from "@/test/support/servers/process";
import { type Connected, copyDemo, expect, startOnFixture, test } from "@/test/support/test";
import { openTriggerForm, runState } from "@/test/support/trigger";

const RUN = "manual__2026-11-01T00:00:00+00:00";

test.describe("while Airflow changes things", () => {
  let product: Connected;
  test.beforeAll(async () => {
    product = await startOnFixture("2.11-sqlite");
  });
  test.afterAll(() => product.stop());

  test("a row that is deleted while it is listed or open says so", async ({ page }) => {
    await page.goto(`${product.url}/?dag=02_xcom`, { waitUntil: "networkidle" });
    const [panel, values] = [page.getByRole("complementary"), page.locator("tbody td:has(div)")];
    await values.first().click();
    await expect(panel).toContainText("data-from-upstream");
    await execute(product.fixture.databaseUrl, "delete from xcom where dag_id = '02_xcom'");
    await values.last().click();
    await expect(panel.getByRole("alert")).toContainText("no longer exists");
    await page.getByRole("button", { name: "Load the rows again" }).click();
    await expect(page.getByText("No XCom matches")).toBeVisible();
    await expect(panel.getByRole("alert")).toContainText("no longer exists");
  });

  test("a log that is cut while it is followed says so, and is followed on", async ({ page }) => {
    await execute(
      product.fixture.databaseUrl,
      "update task_instance set state = 'running' where task_id = 'ringkas'",
    );
    const file = join(
      product.fixture.logsDir,
      "dag_id=dag_xcom",
      `run_id=${RUN}`,
      "task_id=ringkas",
      "attempt=1.log",
    );
    const record = (message: string) => `[2026-11-01T03:04:05.678+0000] {a.py:1} INFO - ${message}\n`;
    await page.goto(
      `${product.url}/logs?${new URLSearchParams({ dag: "dag_xcom", run: RUN, task: "ringkas" })}`,
    );
    const log = page.getByRole("log");
    await expect(log).toContainText("Ringkasan");
    await writeFile(file, record("after the cut"));
    await expect(page.getByText("cut or replaced")).toBeVisible();
    await appendFile(file, record("and later"));
    await expect(log).toContainText(/after the cut.*and later/);
    await expect(log).not.toContainText("Ringkasan");
  });
});

test("the demo, killed in the middle of a run, keeps its data and fails that run", async ({ page }) => {
  const args = ["--data-dir", await copyDemo(test.info().outputPath("data"))];
  const first = await startProduct(args);
  const ids = async (url: string): Promise<string[]> =>
    (await (await page.request.get(`${url}/api/xcoms?limit=1000`)).json()).rows.map(
      (row: { id: string }) => row.id,
    );
  const seeded = await ids(first.url);
  const form = await openTriggerForm(page, first.url, "fan_out");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await page.waitForURL(/run=/);
  await expect
    .poll(async () => (await ids(first.url)).length, { intervals: [20] })
    .toBeGreaterThan(seeded.length);
  const kept = await ids(first.url);
  first.child.kill("SIGKILL");
  const { search } = new URL(page.url());
  await page.goto("about:blank");
  await first.exitCode;

  const second = await startProduct(args);
  expect(await ids(second.url)).toEqual(expect.arrayContaining(kept));
  await page.goto(`${second.url}/${search}`);
  await expect(runState(page)).toContainText("failed");
  await second.stop();
});

test("on a full disk the demo names it, at the start and in every answer", async ({ page }) => {
  test.skip(
    process.platform !== "linux" || process.getuid?.() !== 0,
    "Mounting a small disk needs root on Linux.",
  );
  const disk = await mkdtemp(join(tmpdir(), "xcom-disk-"));
  await run("mount", ["-t", "tmpfs", "-o", "size=150m", "tmpfs", disk]);
  const args = ["--data-dir", await copyDemo(join(disk, "data"))];
  const demo = await startProduct(args);
  try {
    const api = changesOn(demo.url);
    const row = await api.row({ task: "ringkas" });
    const form = await openTriggerForm(page, demo.url, "dag_xcom");
    await expect(writeFile(join(disk, "filler"), Buffer.alloc(150 * 2 ** 20))).rejects.toThrow("ENOSPC");
    expect((await api.edit(row.id, "1")).error?.code).toBe("disk_full");
    await form.getByRole("button", { name: "Trigger run" }).click();
    await expect(form.getByRole("alert")).toContainText("is full");
    expect((await api.row({ task: "ringkas" })).preview).toBe(row.preview);
    await page.goto("about:blank");
    await demo.stop();
    await expect(startProduct(args)).rejects.toThrow("is full");
  } finally {
    await demo.stop();
    await run("umount", [disk]);
    await rm(disk, { recursive: true });
  }
});
