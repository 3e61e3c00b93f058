/** Times a 20 MB and a 100 MB value on a real Postgres, in Chromium. Memory is read from Linux's /proc. */

import { cpus } from "node:os";
import { chromium } from "playwright";
import type { XcomRow } from "@/lib/airflow/models";
import { browserOptions } from "@/test/support/browser";
import { execute, openFixture } from "@/test/support/fixtures";
import { startProduct } from "@/test/support/product";
import { startPostgres } from "@/test/support/servers/postgres";
import { beside } from "./beside";
import { drain as drainUrl, duration, getJson, inTurn, table, timed } from "./measure";

const USERS = 5;
/** Each record is about 100 bytes of JSON. */
const RECORDS_PER_MB = 10_000;

const replaceValue = (key: string, megabytes: number) => `
  update xcom set value = (
    select jsonb_agg(jsonb_build_object('id', n, 'name', 'sensor ' || n, 'ratio', round(n % 997 / 7.0, 2), 'hash', md5(n::text)))
    from generate_series(1, ${megabytes * RECORDS_PER_MB}) n
  ) where key = '${key}';`;

const server = await startPostgres();
const fixture = await openFixture("3.1-postgres", server);
await execute(fixture.databaseUrl, replaceValue("zero", 20) + replaceValue("false", 100));
const product = await startProduct(["--database-url", fixture.databaseUrl]);
const browser = await chromium.launch(browserOptions.launchOptions);

const printRow = table("Large values", "Case", "Median", "Peak memory", "Slowest other request");
const drain = (path: string) => drainUrl(product.url + path);

/** Reports the median of some runs, with the peak memory and the slowest answer to another user meanwhile. */
async function measure(name: string, runs: number, work: () => Promise<number>): Promise<void> {
  const { result, megabytes, slowestWait } = await beside(
    product.child.pid,
    `${product.url}/api/xcoms?key=hello`,
    () => inTurn([work], runs - 1, Infinity),
  );
  printRow(name, duration(result[0]?.median ?? 0), `${megabytes} MB`, duration(slowestWait));
}

const rowOf = async (key: string) =>
  (await getJson<{ rows: [XcomRow] }>(`${product.url}/api/xcoms?key=${key}`)).rows[0];

try {
  const page = await browser.newPage({ viewport: browserOptions.viewport });
  const [medium, huge] = [await rowOf("zero"), await rowOf("false")];
  const raw = (row: XcomRow) => `/api/xcoms/${row.id}/raw`;
  const open = async (until: string) => {
    await page.goto("about:blank");
    return timed(async () => {
      await page.goto(`${product.url}/?key=zero&xcom=${medium.id}`, {
        waitUntil: "commit",
      });
      await page.waitForFunction(
        (text) => document.querySelector("[data-testid=value-view]")?.textContent?.includes(text),
        until,
      );
    });
  };
  const together = (path: string) =>
    timed(() => Promise.all(Array.from({ length: USERS }, () => drain(path))));

  console.log(
    `${cpus().length} × ${cpus()[0]?.model}. Sizes: ${await drain(raw(medium))} and ${await drain(raw(huge))} bytes.`,
  );

  await measure("Page without a large value", 9, () => timed(() => page.goto(`${product.url}/?key=none`)));
  await measure("Page holding 100 MB", 9, () => timed(() => page.goto(`${product.url}/?key=false`)));
  await measure("20 MB list, first screen", 5, () => open('"sensor 1"'));
  await measure("20 MB list, all rows", 5, () => open("200,000 rows"));
  await measure("Then to its last row", 1, () =>
    timed(async () => {
      await page.getByRole("grid", { name: "Value as a table" }).press("End");
      await page.getByText('"sensor 200000"').first().waitFor();
    }),
  );
  await measure("Search through the 20 MB list", 3, () =>
    timed(() => drain("/api/xcoms?key=zero&q=sensor+200000")),
  );
  await measure("100 MB download, masked", 3, () => timed(() => drain(raw(huge))));
  await measure("100 MB download, revealed", 3, () => timed(() => drain(`${raw(huge)}?reveal=1`)));
  await measure(`${USERS} users open 20 MB`, 1, () => together(`/api/xcoms/${medium.id}/content`));
  await measure(`${USERS} users download 100 MB`, 1, () => together(raw(huge)));
} finally {
  await browser.close();
  await product.stop();
  await fixture.close();
  await server.stop();
}
