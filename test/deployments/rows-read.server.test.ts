/** Guards the flat cost by what Postgres reads, which unlike time does not depend on the machine. */
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { drain } from "@/bench/measure";
import { flatRequests } from "@/bench/scenarios";
import { type Site, startSite } from "@/bench/site";
import type { FixtureName } from "../airflow/record/fixtures";
import { withServer } from "../support/in-process";
import { startPostgres } from "../support/servers/postgres";

const XCOMS = 400_000;
/** The table has 20,000 runs, 200,000 task instances and one run of 4,000 mapped XComs. */
const MAX_ROWS_READ = 12_000;
/** Airflow 3.4 has no index that leads with the key. */
const UNINDEXED_IN_3_4 = ["Rare key", "No such key", "Suggest keys"];

/** The run page counts the states of every map index. */
const READS_WHOLE_RUN = "Run page, 100,000 mapped";

// At the default page cost, a table of runs this small is quicker to read whole than by its index.
const server = withServer(() =>
  startPostgres(["autovacuum=off", "random_page_cost=1", "max_parallel_workers_per_gather=0"]),
);

describe.each<FixtureName>(["2.11-postgres", "3.1-postgres", "3.4-postgres"])("%s", (fixture) => {
  let site: Site;
  let monitor: postgres.Sql;
  beforeAll(async () => {
    site = await startSite({ fixture, shape: "typical", xcoms: XCOMS }, server().url);
    monitor = postgres(site.databaseUrl, { max: 1 });
  });
  afterAll(async () => {
    await monitor.end();
    await site.stop();
  });

  /** A connection hands in its statistics when it ends. */
  async function rowsReadSoFar(): Promise<number> {
    await monitor`select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'xcom-browser'`;
    const [read] = await monitor`select (select sum(seq_tup_read) from pg_stat_user_tables)
      + (select sum(idx_tup_read) from pg_stat_user_indexes) as total`;
    return Number(read?.total);
  }

  test(`no request reads more than ${MAX_ROWS_READ} rows of ${XCOMS} XComs`, {
    timeout: 180_000,
  }, async () => {
    const read: Record<string, number> = {};
    const requests = await flatRequests(site);
    let before = await rowsReadSoFar();
    for (const [name, { api, page = "" }] of Object.entries(requests)) {
      await drain(api ?? page);
      const after = await rowsReadSoFar();
      read[name] = after - before;
      before = after;
    }
    expect(read["First page"]).toBeGreaterThan(50);
    const excused = [READS_WHOLE_RUN, ...(fixture === "3.4-postgres" ? UNINDEXED_IN_3_4 : [])];
    expect(
      Object.entries(read).filter(([name, rows]) => rows > MAX_ROWS_READ && !excused.includes(name)),
    ).toEqual([]);
  });
});
