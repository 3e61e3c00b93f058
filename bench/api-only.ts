/** The product with only Airflow's address, beside Airflow's own page and beside the bare calls that it needs. */

import pLimit from "p-limit";
import type { Browser } from "playwright";
import { browserOptions } from "@/test/support/browser";
import { execute } from "@/test/support/fixtures";
import { startProduct } from "@/test/support/product";
import type { Rival } from "./airflow";
import type { Trial } from "./measure";
import { drain, getJson, inTurn, ratio, request, table, timed, untilShown, withSpread } from "./measure";
import type { Site } from "./site";

const PAGE = 50;
const ROW = "tbody tr[data-id]";
const RENEW_TIMESTAMPS = `update xcom_v2 set timestamp = timestamp + interval '1 microsecond' where task_instance_id in (
  select id from task_instance where (dag_id, run_id) in (select dag_id, run_id from dag_run order by id desc limit 10))`;

/** The least that 50 rows take: the newest runs, their XComs, and with `values` each value, four calls at a time. */
function bareCalls({ url, signedIn }: Rival, values: boolean): Trial {
  const base = `${url}/api/v2/dags`;
  type Listed = { dag_id: string; dag_run_id: string; task_id: string; key: string; map_index: number };
  return () =>
    timed(async () => {
      const { dag_runs: runs } = await getJson<{ dag_runs: Listed[] }>(
        `${base}/~/dagRuns?order_by=-id&limit=10&cursor=`,
        signedIn,
      );
      const urls: string[] = [];
      for (const run of runs) {
        if (urls.length >= PAGE) break;
        const tasks = `${base}/${run.dag_id}/dagRuns/${encodeURIComponent(run.dag_run_id)}/taskInstances`;
        const { xcom_entries: rows } = await getJson<{ xcom_entries: Listed[] }>(
          `${tasks}/~/xcomEntries?limit=${PAGE}`,
          signedIn,
        );
        urls.push(
          ...rows.map((row) => `${tasks}/${row.task_id}/xcomEntries/${row.key}?map_index=${row.map_index}`),
        );
      }
      if (values) await pLimit(4).map(urls.slice(0, PAGE), (url) => drain(url, signedIn));
    });
}

export async function benchApiOnly(
  site: Site,
  rival: Rival,
  browser: Browser,
  rounds: number,
): Promise<void> {
  const context = await browser.newContext({ viewport: browserOptions.viewport });
  await context.addCookies([{ name: "_token", value: rival.token, url: rival.url }]);
  const [theirPage, ourPage] = [await context.newPage(), await context.newPage()];
  const { url, stop } = await startProduct(["--airflow-url", rival.url], {
    XCOM_BROWSER_AIRFLOW_TOKEN: rival.token,
  });
  /** A cached preview is named by its timestamp, so moving those makes every value new to the product. */
  const uncached =
    (trial: Trial): Trial =>
    async () => {
      await execute(site.databaseUrl, RENEW_TIMESTAMPS);
      return trial();
    };
  const row = table(
    `With only Airflow's address, ${site.label} XComs`,
    "Work",
    "Beside",
    "Theirs",
    "XCom Browser",
    "Faster by",
  );
  const compare = async (name: string, beside: string, theirs: Trial, ours: Trial) => {
    const [a, b] = await inTurn(
      [() => theirs().finally(() => theirPage.goto("about:blank").then(rival.cancelQueries)), ours],
      rounds,
      15_000,
    );
    if (a && b) row(name, beside, withSpread(a), withSpread(b), ratio(a.median, b.median));
  };
  const theirGrid = (selector: string) => untilShown(theirPage, `${rival.url}/xcoms`, selector, PAGE);
  const list = request(`${url}/api/xcoms`);

  await compare(
    "Grid until its rows show",
    "Airflow's page",
    theirGrid("tbody tr:has(a)"),
    uncached(untilShown(ourPage, url, ROW, PAGE)),
  );
  await compare(
    "Until 50 values show",
    "Airflow's page",
    theirGrid("[data-testid=xcom-value]"),
    uncached(untilShown(ourPage, url, `${ROW}:not(:has([data-type=pending]))`, PAGE)),
  );
  await compare("`/api/xcoms`, nothing cached", "The bare calls", bareCalls(rival, true), uncached(list));
  await compare("The same page again", "The bare calls without values", bareCalls(rival, false), list);
  await context.close();
  await stop();
}
