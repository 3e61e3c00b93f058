/** What changed and why a task failed, on each source: through the page, the API and the command line. */

import type { Browser } from "playwright";
import type { ParamChanges } from "@/lib/url";
import { withParams } from "@/lib/url";
import { browserOptions } from "@/test/support/browser";
import { startProduct } from "@/test/support/product";
import type { Rival } from "./airflow";
import { command } from "./commands";
import type { Trial } from "./measure";
import { drain, duration, inTurn, request, table, untilShown } from "./measure";
import { FAILED, landmarks } from "./scenarios";
import type { Site } from "./site";

const RUNS = "20";

export async function benchFeatures(site: Site, rival: Rival, browser: Browser): Promise<void> {
  const env = { XCOM_BROWSER_AIRFLOW_TOKEN: rival.token };
  const sources = [
    ["--database-url", site.databaseUrl, "--logs-dir", site.logsDir],
    ["--airflow-url", rival.url],
  ];
  const { dagId: dag, runId } = landmarks(site.plan).largest;
  const [key, column] =
    site.shape === "typical" ? ["return_value", "load/rows"] : ["row_count", "load:row_count"];
  const page = await browser.newPage({ viewport: browserOptions.viewport });
  const trialsOn = (url: string, source: string[]): Record<string, Trial> => {
    const at = (path: string, params: ParamChanges) => withParams(url + path, params);
    const run = (...args: string[]) => command([...args, ...source], env);
    return {
      "A DAG's page, until its table shows": untilShown(page, at("/dag", { dag }), "tbody tr"),
      "`/api/drift`, 20 runs": request(at("/api/drift", { dag, runs: RUNS })),
      "`drift`, 20 runs": run("drift", dag, "--runs", RUNS),
      "`/api/table`, 20 runs": request(at("/api/table", { dag, column, limit: RUNS })),
      "A condition, first answer": request(at("/api/xcoms", { dag, where: "rows<50000" })),
      "A failed run's page, until its exception shows": untilShown(
        page,
        at("/run", FAILED),
        "article",
        1,
        "ZeroDivisionError",
      ),
      "`/api/failure`": request(at("/api/failure", FAILED)),
      "`why`": run("why", FAILED.dag, FAILED.run),
      "`/api/inputs`": request(at("/api/inputs", { ...FAILED, task: "ringkas" })),
      "`get`": run("get", dag, "load", key, "--run", runId),
    };
  };
  const row = table(
    `Features, ${site.label} XComs`,
    "Work",
    "Database: first",
    "Again",
    "API: first",
    "Again",
  );
  for (const name of Object.keys(trialsOn("", []))) {
    const cells: string[] = [];
    for (const source of sources) {
      // A new process for each, so that no value is kept from the work before.
      const { url, stop } = await startProduct(source, env);
      await drain(`${url}/runs`);
      const [timing] = await inTurn([trialsOn(url, source)[name] as Trial], 3, 20_000).finally(stop);
      if (timing) cells.push(duration(timing.first), duration(timing.median));
    }
    row(name, ...cells);
  }
  await page.close();
}
