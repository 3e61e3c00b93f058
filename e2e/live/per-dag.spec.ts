import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { withParams } from "@/lib/url";
import { createHome } from "@/test/airflow/home";
import { isAirflow2 } from "@/test/airflow/install";
import { serveApi } from "@/test/airflow/start";
import { VERSION } from "@/test/live/version";
import { execute, loadDump } from "@/test/support/fixtures";
import { startProduct } from "@/test/support/product";
import { RUN } from "@/test/support/routes";
import { signIn } from "@/test/support/sign-in";
import { test } from "@/test/support/test";

test("an auth manager that decides by DAG is asked about each, when it is needed", async ({ page }) => {
  test.skip(isAirflow2(VERSION), "The test's auth manager is written for Airflow 3.");
  const env = { AIRFLOW__CORE__AUTH_MANAGER: "per_dag_auth.PerDagAuthManager" };
  const airflow = await createHome({ version: VERSION, env });
  try {
    await loadDump(`${VERSION.replace(/\.\d+$/, "")}-postgres`, airflow.databaseUrl);
    await execute(
      airflow.databaseUrl,
      `insert into dag select (jsonb_populate_record(dag, jsonb_build_object('dag_id', 'a_idle_' || n))).*
        from dag, generate_series(1, 80) n where dag_id = 'fan_out'`,
    );
    const args = ["--sign-in", "--database-url", airflow.databaseUrl, "--airflow-url", airflow.airflowUrl];
    const [product] = await Promise.all([
      startProduct(args, { XCOM_BROWSER_SECRET: airflow.password.repeat(2) }),
      serveApi(airflow),
    ]);
    await page.goto(product.url);
    await signIn(page, "viewer", airflow.password);
    await expect(page.locator("tbody tr").first()).toBeVisible();
    const get = async (path: string) => (await page.request.get(product.url + path)).text();

    const exported = await get("/api/xcoms/export");
    expect(exported).toContain("fan_out");
    expect(exported).not.toMatch(/dag_xcom|payload_sizes/);
    expect(await get(withParams("/api/run", RUN))).toContain("baca_sensor");
    expect(await get(withParams("/api/run/flow", RUN))).not.toContain("rata_rata");
    expect(await get("/api/runs?dag=payload_sizes")).toContain('"rows":[]');
    expect(await readFile(join(airflow.home, "asked.txt"), "utf8")).not.toContain("a_idle_");
    expect(await get("/api/storage")).toMatch(/^(?!.*dag_xcom).*fan_out/);

    await writeFile(join(airflow.home, "expired"), "");
    await expect(async () => {
      await page.goto(product.url);
      await expect(page.getByText("Your sign-in has expired")).toBeVisible({ timeout: 1000 });
    }).toPass({ timeout: 60_000 });
    await product.stop();
  } finally {
    await airflow.stop();
  }
});
