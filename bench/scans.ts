/** The product against one plain SQL scan of the table. */

import type { XcomPage } from "@/features/grid/models";
import { SAMPLE_ROWS } from "@/features/storage/growth";
import type { StorageReport } from "@/lib/airflow/storage";
import { formatBytes } from "@/lib/text/format";
import type { ParamChanges } from "@/lib/url";
import { execute } from "@/test/support/fixtures";
import { duration, getJson, inTurn, request, type Trial, table, timed, withSpread } from "./measure";
import { flatRequests } from "./scenarios";
import type { Site } from "./site";

export async function benchScans(site: Site): Promise<void> {
  const xcoms = site.fixture.includes("upgraded")
    ? "(select value from xcom_v1 union all select value from xcom_v2) xcoms"
    : site.fixture.startsWith("3.4")
      ? "xcom_v2"
      : "xcom";
  const bytes = site.fixture.startsWith("2");
  const text = site.fixture.endsWith("postgres")
    ? bytes
      ? "encode(value, 'escape')"
      : // In another locale the scan takes twice as long.
        '(value::text collate "C")'
    : "cast(value as char)";
  const size = site.fixture.endsWith("postgres") ? "pg_column_size" : "length";
  const statement =
    (sql: string): Trial =>
    () =>
      timed(() => execute(site.databaseUrl, sql));
  const search =
    (params: ParamChanges, enough = (_: XcomPage) => false): Trial =>
    () =>
      timed(async () => {
        for (let page = await site.list(params); page.next && !enough(page);)
          page = await site.list({ ...params, cursor: page.next });
      });
  const recent = site.plan.runs.at(-200)?.pk;
  const [plain, sizes] = await inTurn(
    [
      statement(
        `select count(*) from ${xcoms} where ${text} ${site.fixture.endsWith("postgres") ? "ilike" : "like"} '%absent%'`,
      ),
      statement(`select sum(${size}(value)) from ${xcoms}`),
    ],
    3,
  );

  const row = table(
    `Against a scan: ${site.fixture}, ${site.shape} data, ${site.label} XComs`,
    "Work",
    "Plain SQL",
    "XCom Browser",
    "Share of the scan",
  );
  const history = (await flatRequests(site)).History?.api ?? "";
  for (const [name, scan, trial] of [
    ["Search, first hit 200 runs back", plain, search({ q: `b${recent}x` }, (page) => page.rows.length > 0)],
    ["Search, whole table", plain, search({ q: "absent" })],
    ["Condition, whole table", plain, search({ where: "rows < 0" })],
    ["An absent key, to the end", sizes, search({ key: "absent" })],
    ["History", sizes, request(history)],
    ["Storage estimate", sizes, request(site.url("/api/storage"))],
  ] as const) {
    const [ours] = await inTurn([trial], 5);
    if (scan && ours)
      row(name, duration(scan.median), withSpread(ours), (ours.median / scan.median).toPrecision(2));
  }
  await compareStorage(site);
}

/** The estimate's bytes and their range, beside the full count. */
async function compareStorage(site: Site): Promise<void> {
  const lines = await (await fetch(site.url("/api/storage/exact"))).text();
  const { report: exact }: { report: StorageReport } = JSON.parse(lines.trim().split("\n").at(-1) ?? "");
  const row = table(
    `Storage, counted: ${formatBytes(exact.total.bytes)}`,
    "Sample",
    "Estimate",
    "Range",
    "Holds",
  );
  for (const sample of Object.values(SAMPLE_ROWS)) {
    const { total, bytesRange: [least, most] = [total.bytes, total.bytes] } = await getJson<StorageReport>(
      site.url("/api/storage", { sample }),
    );
    row(
      sample,
      formatBytes(total.bytes),
      `${formatBytes(least)} to ${formatBytes(most)}`,
      least <= exact.total.bytes && exact.total.bytes <= most ? "yes" : "no",
    );
  }
}
