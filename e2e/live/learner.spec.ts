import { createHome } from "@/test/airflow/home";
import { isAirflow2 } from "@/test/airflow/install";
import { startApi } from "@/test/airflow/start";
import { VERSION } from "@/test/live/version";
import { launch, startProduct } from "@/test/support/product";
import { expect, test } from "@/test/support/test";

test(`after a tutorial's two commands on Airflow ${VERSION}, its home is all that is needed`, async ({
  page,
}) => {
  test.setTimeout(300_000);
  const airflow = await createHome({ version: VERSION, engine: "sqlite" });
  try {
    await airflow.airflow(["db", "migrate"]);
    await airflow.airflow(["dags", "test", "dag_xcom", "2026-11-04"]);
    const product = await startProduct(["--airflow-home", airflow.home]);
    await page.goto(product.url);
    await expect(page.locator("tbody td:has(div)")).toHaveText([
      "[26, 27, 25, 28, 27]",
      /"rata_rata": 26\.6/,
    ]);
    await product.stop();

    await test.step("and its API is found under a path prefix", async () => {
      const baseUrl = `${airflow.airflowUrl}/teams/airflow`;
      const env = { [`AIRFLOW__${isAirflow2(VERSION) ? "WEBSERVER" : "API"}__BASE_URL`]: baseUrl };
      await startApi({ ...airflow, airflowUrl: baseUrl, serve: (args) => airflow.serve(args, env) });
      const login = {
        XCOM_BROWSER_AIRFLOW_USERNAME: airflow.username,
        XCOM_BROWSER_AIRFLOW_PASSWORD: airflow.password,
      };
      const check = launch(["check", "--airflow-home", airflow.home], { ...env, ...login });
      expect([await check.exitCode, check.output()]).toEqual([
        0,
        expect.stringContaining(`Version ${VERSION} at ${baseUrl}`),
      ]);
    });
  } finally {
    await airflow.stop();
  }
});
