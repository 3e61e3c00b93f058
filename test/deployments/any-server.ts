import { type SQL, sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { num } from "@/db/fields";
import { configure, context, read } from "../support/context";
import { createDatabase, execute } from "../support/fixtures";
import { idsOf, pageOf, rowsOf } from "../support/listing";
import { type DatabaseServer, freePort } from "../support/servers/process";
import { startRelay } from "../support/servers/relay";

export const withPart = (
  url: string,
  parts: Partial<Pick<URL, "username" | "password" | "port" | "pathname" | "search">>,
) => Object.assign(new URL(url), parts).href;

export const select = (expression: SQL, signal?: AbortSignal) =>
  read((db) => db.select({ value: num(expression) }, sql``), signal);

export async function expectReadable(settings: Parameters<typeof configure>[0]): Promise<void> {
  configure(settings);
  expect((await rowsOf({ task: "ringkas" }))[0]?.preview).toContain('"rata_rata": 26.6');
}

export async function failureOf(
  settings: Parameters<typeof configure>[0],
): Promise<{ code: string; message: string }> {
  configure(settings);
  return context()
    .source.status(true)
    .then(
      () => expect.unreachable(),
      (error) => error,
    );
}

interface Engine {
  server: () => DatabaseServer;
  databaseUrl: () => string;
  /** A statement that takes many seconds, and one that counts how many of those are running. */
  slow: SQL;
  countSlow: SQL;
  /** A select that would write. */
  writing: SQL;
  /** `key`, quoted: it is a reserved word in MySQL. */
  keyColumn: string;
  /** Locks `xcom` for three seconds. */
  locking: string;
}

/** What must hold on Postgres and on MySQL alike. */
export function serverTests({
  server,
  databaseUrl,
  slow,
  countSlow,
  writing,
  keyColumn,
  locking,
}: Engine): void {
  test("names the cause when the address is wrong, and never the password", async () => {
    const failures = [
      await failureOf({ databaseUrl: withPart(databaseUrl(), { password: "hunter2" }) }),
      await failureOf({ databaseUrl: withPart(databaseUrl(), { pathname: "/nowhere" }) }),
      await failureOf({ databaseUrl: withPart(databaseUrl(), { port: String(await freePort()) }) }),
      await failureOf({ databaseUrl: await createDatabase(server()) }),
    ];
    expect(failures.map(({ code }) => code)).toEqual([
      "database_login",
      "database_missing",
      "database_down",
      "not_airflow",
    ]);
    for (const { message } of failures)
      expect(message).not.toMatch(new RegExp(`hunter2|${new URL(databaseUrl()).password}`));
  });

  test("cannot write, even as a superuser", async () => {
    configure({ databaseUrl: databaseUrl() });
    await expect(select(writing)).rejects.toThrow(/read.only transaction/i);
  });

  test("ends a query at the time limit, and when its user leaves", async () => {
    configure({ databaseUrl: databaseUrl(), queryTimeoutMs: 500 });
    await expect(select(slow)).rejects.toMatchObject({ code: "query_timeout" });
    configure({ databaseUrl: databaseUrl(), queryTimeoutMs: 50_000 });
    const left = new AbortController();
    const abandoned = select(slow, left.signal).catch((error) => error.code);
    await expect.poll(() => select(countSlow), { timeout: 10_000 }).toEqual([{ value: 1 }]);
    left.abort();
    expect(await abandoned).toBe("cancelled");
    await expect.poll(() => select(countSlow), { timeout: 10_000 }).toEqual([{ value: 0 }]);
  });

  test("names a lock, and does not advise filtering", async () => {
    await expectReadable({ databaseUrl: databaseUrl(), queryTimeoutMs: 2500 });
    const locked = execute(databaseUrl(), locking);
    await expect.poll(() => rowsOf().catch((error) => error.code), { timeout: 10_000 }).toBe("database_busy");
    await locked;
  });

  test("reports a server that hangs, and recovers with it", async () => {
    const relay = await startRelay(databaseUrl());
    onTestFinished(relay.stop);
    await expectReadable({ databaseUrl: relay.url, queryTimeoutMs: 1000 });
    relay.setSilent(true);
    await expect(rowsOf()).rejects.toMatchObject({ code: "query_timeout" });
    relay.setSilent(false);
    expect(await rowsOf({ task: "ringkas" })).not.toEqual([]);
  });

  test("pages without skipping or repeating while values are pushed again and runs are added", async () => {
    configure({ databaseUrl: databaseUrl() });
    const before = idsOf(await rowsOf());
    const seen: string[] = [];
    let cursor: string | null = null;
    do {
      const page = await pageOf({ limit: 20, cursor });
      seen.push(...idsOf(page.rows));
      cursor = page.next;
      await execute(
        databaseUrl(),
        `update xcom set timestamp = now();
         insert into dag_run (dag_id, run_id, run_type, execution_date, log_template_id)
           select 'dag_xcom', 'new_${seen.length}', 'manual', current_timestamp(6), max(id) from log_template;
         insert into task_instance (dag_id, run_id, task_id, map_index, pool, pool_slots)
           values ('dag_xcom', 'new_${seen.length}', 'late', -1, 'default_pool', 1);
         insert into xcom (dag_run_id, dag_id, run_id, task_id, map_index, ${keyColumn}, value, timestamp)
           select id, dag_id, run_id, 'late', -1, 'k', '1', now() from dag_run where run_id = 'new_${seen.length}'`,
      );
    } while (cursor);
    expect(seen).toEqual(before);
    expect((await rowsOf())[0]?.taskId).toBe("late");
  });
}
