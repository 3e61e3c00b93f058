import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { configure } from "../support/context";
import { openFixture } from "../support/fixtures";
import { withFixture } from "../support/in-process";
import { rowsOf } from "../support/listing";
import { run } from "../support/servers/process";
import { failureOf, select } from "./any-server";

const fixture = withFixture("3.4-sqlite");
const file = () => join(fixture().folder, "airflow.db");
const endless = sql`(with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from xcom_v2, n)`;

/** In another process, and giving up after five seconds, as Airflow does. */
const write = (statement: string) =>
  run(process.execPath, [
    "-e",
    "new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec('pragma busy_timeout = 5000;' + process.argv[2])",
    file(),
    statement,
  ]);

test("reading leaves the file as it was", async () => {
  const before = readFileSync(file());
  expect(await rowsOf({ q: "world" })).not.toEqual([]);
  expect(readFileSync(file()).equals(before)).toBe(true);
});

test.each(["0.30000000000000004", "865.9081346157471", "343.18269789485043", "1e-07", "1e+22"])(
  "shows %s, which SQLite stores as a REAL, as Python wrote it",
  async (written) => {
    await write(`update xcom_v2 set value = '${written}' where key = 'zero'`);
    expect(await rowsOf({ q: written.slice(-8), key: "zero" })).toMatchObject([
      { type: "float", preview: written, bytes: written.length },
    ]);
  },
);

test.each(["delete", "wal"])(
  "in journal mode %s, a slow query holds up neither Airflow's writes nor other requests",
  async (mode) => {
    await write(`pragma journal_mode = ${mode}`);
    configure({ databaseUrl: fixture().databaseUrl, queryTimeoutMs: 50_000 });
    const left = new AbortController();
    const slow = select(endless, left.signal).catch((error) => error.code);
    await sleep(1000);
    await write(`update xcom_v2 set value = '"${mode}"' where key = 'hello'`);
    expect(await rowsOf({ key: "hello" })).toMatchObject([{ preview: `"${mode}"` }]);
    left.abort();
    expect(await slow).toBe("cancelled");
  },
);

test("ends a query at the time limit", async () => {
  configure({ databaseUrl: fixture().databaseUrl, queryTimeoutMs: 1500 });
  await expect(select(endless)).rejects.toMatchObject({ code: "query_timeout" });
});

test("names a lock, and does not advise filtering", async () => {
  const { databaseUrl, folder, close } = await openFixture("3.4-sqlite");
  onTestFinished(close);
  const other = new DatabaseSync(join(folder, "airflow.db"));
  other.exec("pragma journal_mode = delete; begin exclusive");
  onTestFinished(() => void other.exec("rollback"));
  expect((await failureOf({ databaseUrl, queryTimeoutMs: 3000 })).code).toBe("database_busy");
});

test("names the cause when the file is missing or is something else", async () => {
  const at = (name: string) => join(fixture().folder, name);
  writeFileSync(at("notes.txt"), "These are not the pages of a database.".repeat(20));
  new DatabaseSync(at("other #.db")).exec("create table other (id)");
  const codes = [];
  for (const name of ["missing.db", "notes.txt", "other #.db"])
    codes.push((await failureOf({ databaseUrl: `sqlite:///${at(name)}` })).code);
  expect(codes).toEqual(["database_missing", "not_airflow", "not_airflow"]);
});
