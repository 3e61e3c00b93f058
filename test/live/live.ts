import type { AirflowHome } from "../airflow/home";
import { startAirflow } from "../airflow/start";
import { startProduct } from "../support/product";
import { test as base } from "../support/test";
import { HAS_LOOPS, VERSION } from "./version";

interface Live {
  airflow: AirflowHome;
  /** The address of a product that has the log folder. */
  url: string;
  /** Of one that must ask the REST API for logs. */
  restOnlyUrl: string;
  /** Of one that has only Airflow's address. */
  apiOnlyUrl: string;
}

/** One Airflow for the whole run. Its tokens expire within seconds, so the product renews them all along. */
export const test = base.extend<object, { live: Live }>({
  live: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const env = { AIRFLOW__API_AUTH__JWT_EXPIRATION_TIME: "5", AIRFLOW__API_AUTH__JWT_LEEWAY: "2" };
      const extraDags = ["edited_values", ...(HAS_LOOPS ? ["looping"] : [])];
      const airflow = await startAirflow({ version: VERSION, env, extraDags });
      const start = (...args: string[]) =>
        startProduct(["--airflow-url", airflow.airflowUrl, ...args], {
          XCOM_BROWSER_AIRFLOW_USERNAME: airflow.username,
          XCOM_BROWSER_AIRFLOW_PASSWORD: airflow.password,
        });
      try {
        const database = ["--database-url", airflow.databaseUrl];
        const products = await Promise.all([
          start(...database, "--logs-dir", airflow.logsDir),
          start(...database),
          start(),
        ]);
        await use({
          airflow,
          url: products[0].url,
          restOnlyUrl: products[1].url,
          apiOnlyUrl: products[2].url,
        });
        await Promise.all(products.map((product) => product.stop()));
      } finally {
        await airflow.stop();
      }
    },
    { scope: "worker", timeout: 600_000 },
  ],
});
