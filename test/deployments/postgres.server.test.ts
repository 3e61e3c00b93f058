import { chown, mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { runFailure } from "@/features/failure/operations";
import { listRuns, runFlow, xcomReaders } from "@/features/run/operations";
import { xcomRow } from "@/features/value/operations";
import { call, configure, context, read } from "../support/context";
import { execute, loadDump, openFixture } from "../support/fixtures";
import { withFixture, withServer } from "../support/in-process";
import { rowsOf } from "../support/listing";
import { startPgBouncer } from "../support/servers/pgbouncer";
import { startPostgres } from "../support/servers/postgres";
import { freePort, run, startService } from "../support/servers/process";
import { expectReadable, failureOf, select, serverTests, withPart } from "./any-server";

const server = withServer(() => startPostgres());
const fixture = withFixture("2.11-postgres", server);
const databaseUrl = () => fixture().databaseUrl;
const slow = sql`(select count(*) from pg_sleep(40))`;
const writing = sql`nextval('dag_run_id_seq')`;

/** The account that the server runs as, which must own any file that it reads. */
async function serverAccount() {
  const { uid, gid } = await stat(server().socket);
  return { uid, gid, cwd: server().socket };
}

serverTests({
  server,
  databaseUrl,
  slow,
  writing,
  keyColumn: "key",
  locking: "begin; lock table xcom; select pg_sleep(4); commit",
  countSlow: sql`(select count(*) from pg_stat_activity where wait_event = 'PgSleep')`,
});

test("needs only SELECT, and takes SQLAlchemy's spellings", async () => {
  await execute(databaseUrl(), "create role reader login password 'p@ss:w/rd#%'");
  const { port, pathname } = new URL(databaseUrl());
  const login = "postgresql+psycopg2://reader:p%40ss%3Aw%2Frd%23%25";
  expect((await failureOf({ databaseUrl: `${login}@localhost:${port}${pathname}` })).code).toBe(
    "database_permission",
  );
  await execute(databaseUrl(), "grant select on all tables in schema public to reader");
  await expectReadable({
    databaseUrl: `${login}@localhost:${port}${pathname}?connect_timeout=10&keepalives=1`,
  });
  await expectReadable({ databaseUrl: `${login}@${pathname}?host=${server().socket}&port=${port}` });
});

test("a role without the tables of code and assets is told which to add, and gets the rest", async () => {
  const planted = await openFixture("3.4-failures-postgres", server());
  onTestFinished(planted.close);
  await execute(
    planted.databaseUrl,
    `create role earlier login password 'made-up'; grant select on all tables in schema public to earlier;
     revoke select on dag_code, asset, asset_event, dagrun_asset_event from earlier`,
  );
  configure({
    ...planted,
    databaseUrl: withPart(planted.databaseUrl, { username: "earlier", password: "made-up" }),
  });
  const { tasks } = await call(runFailure, { dag: "planted_conf" });
  expect(tasks).toMatchObject([{ exception: { type: "ValueError" }, suspects: [{ kind: "conf" }] }]);
  expect(await call(xcomReaders, { dag: "planted_data", task: "extract", key: "stats" })).toMatchObject({
    readers: [{ via: "argument" }],
    complete: false,
  });
  const [run] = (await call(listRuns, { dag: "planted_listener" })).rows;
  expect(await call(runFlow, { dag: run?.dagId, run: run?.runId })).toMatchObject({
    codeUnseen: expect.stringContaining("grant select on dag_code"),
    originsUnseen: expect.stringContaining("grant select on asset, asset_event, dagrun_asset_event"),
  });
});

test("follows sslmode", async () => {
  const withTls = (search: string) => ({ databaseUrl: withPart(databaseUrl(), { search }) });
  const encrypted = () => select(sql`(select ssl::int from pg_stat_ssl where pid = pg_backend_pid())`);
  expect(await failureOf(withTls("sslmode=require"))).toMatchObject({
    code: "database_tls",
    message: expect.stringContaining("does not speak TLS"),
  });

  const request =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt";
  await run("openssl", request.split(" "), await serverAccount());
  await execute(server().url, "alter system set ssl = on");
  await execute(server().url, "select pg_reload_conf(), pg_sleep(0.5)");
  const certificate = join(server().socket, "data", "server.crt");
  for (const [search, value] of [
    ["no_mode=given", 1],
    ["sslmode=disable", 0],
    ["sslmode=require", 1],
    [`sslmode=verify-full&sslrootcert=${certificate}`, 1],
  ] as const) {
    configure(withTls(search));
    expect([search, await encrypted()]).toEqual([search, [{ value }]]);
  }
  expect(await failureOf(withTls("sslmode=verify-full"))).toMatchObject({
    code: "database_tls",
    message: expect.stringContaining("not signed by an authority that is trusted"),
  });
});

test("reads another schema", async () => {
  const other = await openFixture("3.4-postgres", server());
  onTestFinished(other.close);
  await execute(other.databaseUrl, 'alter schema public rename to "Air flow"');
  expect((await failureOf({ databaseUrl: other.databaseUrl })).message).toContain("--database-schema");
  await expectReadable({ databaseUrl: other.databaseUrl, databaseSchema: "Air flow" });
  await execute(other.databaseUrl, 'alter schema "Air flow" rename to airflow');
  await expectReadable({ databaseUrl: `${other.databaseUrl}?options=-csearch_path%3Dairflow` });
});

test("stays read-only and limited through PgBouncer, and leaves nothing behind for its other clients", async () => {
  const bouncer = await startPgBouncer(databaseUrl());
  onTestFinished(bouncer.stop);
  await expectReadable({ databaseUrl: bouncer.url, queryTimeoutMs: 1000 });
  expect(await Promise.all([1, 2, 3, 4].map(async () => (await rowsOf({ dag: "02_xcom" })).length))).toEqual([
    2, 2, 2, 2,
  ]);
  await expect(select(writing)).rejects.toThrow("read-only transaction");
  await expect(select(slow)).rejects.toMatchObject({ code: "query_timeout" });
  const neighbour = postgres(bouncer.url, { prepare: false });
  const settings =
    await neighbour`select current_setting('statement_timeout'), current_setting('transaction_read_only')`.values();
  await neighbour.end();
  expect([...settings]).toEqual([["0", "off"]]);
});

test("reads a hot standby, and recovers when it restarts", async () => {
  const account = await serverAccount();
  const folder = await mkdtemp(join(tmpdir(), "xcom-standby-"));
  await chown(folder, account.uid, account.gid);
  onTestFinished(() => rm(folder, { recursive: true }));
  const data = join(folder, "data");
  await run(
    join(server().binDir, "pg_basebackup"),
    ["-d", server().url, "-D", data, "-R", "-c", "fast", "-N"],
    account,
  );
  const port = String(await freePort());
  const standbyUrl = withPart(databaseUrl(), { port });
  const start = async () => {
    const args = ["-D", data, "-h", "127.0.0.1", "-p", port, "-k", folder];
    const standby = startService(join(server().binDir, "postgres"), args, {
      ...account,
      logFile: join(folder, "log"),
      stopSignal: "SIGINT",
    });
    await standby.until("the standby", () => execute(standbyUrl, "select 1"));
    return standby;
  };

  const first = await start();
  await expectReadable({ databaseUrl: standbyUrl });
  expect(await select(sql`pg_is_in_recovery()::int`)).toEqual([{ value: 1 }]);
  await first.stop();
  await expect(rowsOf()).rejects.toMatchObject({ code: "database_down" });
  onTestFinished((await start()).stop);
  expect(await rowsOf({ task: "ringkas" })).not.toEqual([]);
});

test("notices each upgrade without a restart, keeps links working, and refuses a layout it does not know", async () => {
  const upgraded = await openFixture("2.11-postgres", server());
  onTestFinished(upgraded.close);
  const url = upgraded.databaseUrl;
  const become = async (name: string) => {
    await execute(url, "drop schema public cascade; create schema public");
    await loadDump(name, url);
    return rowsOf({ task: "ringkas" });
  };
  await expectReadable({ databaseUrl: url });
  const linked = (await become("3.3-postgres")).at(-1);
  expect((await read(async (db) => db.layout)).name).toBe("3.0-3.3");
  await become("3.4-upgraded-postgres");
  expect((await context().source.about()).hasLoops).toBe(true);
  expect((await call(xcomRow, { id: linked?.id })).preview).toBe(linked?.preview);

  await execute(url, "alter table xcom_v2 rename column value to payload");
  await expect(rowsOf()).rejects.toMatchObject({ code: "unknown_layout" });
});
