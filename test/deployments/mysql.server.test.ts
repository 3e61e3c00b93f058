import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { configure } from "../support/context";
import { execute } from "../support/fixtures";
import { withFixture, withServer } from "../support/in-process";
import { rowsOf } from "../support/listing";
import { startMysql } from "../support/servers/mysql";
import { expectReadable, failureOf, select, serverTests } from "./any-server";

const server = withServer(() => startMysql());
const fixture = withFixture("2.11-mysql", server);
const databaseUrl = () => fixture().databaseUrl;

serverTests({
  server,
  databaseUrl,
  slow: sql`(select count(*) from xcom where sleep(40) = 0)`,
  writing: sql`(select max(id) from dag_run for update)`,
  keyColumn: "`key`",
  locking: "lock tables xcom write; do sleep(4); unlock tables",
  countSlow: sql`(select count(*) from information_schema.processlist where state = 'User sleep')`,
});

test("needs only SELECT, and takes SQLAlchemy's spellings", async () => {
  const { port, pathname } = new URL(databaseUrl());
  const login = "mysql+mysqldb://reader:p%40ss%2F";
  await execute(databaseUrl(), "create user reader identified by 'p@ss/'");
  expect((await failureOf({ databaseUrl: `${login}@127.0.0.1:${port}${pathname}` })).code).toBe(
    "database_permission",
  );
  await execute(databaseUrl(), "grant select on * to reader");
  await expectReadable({
    databaseUrl: `${login}@localhost${pathname}?unix_socket=${server().socket}&charset=utf8mb4`,
  });
  await expectReadable({
    databaseUrl: `${login}@127.0.0.1:${port}/?ssl_mode=REQUIRED`,
    databaseSchema: pathname.slice(1),
  });
  expect((await failureOf({ databaseUrl: `${databaseUrl()}?ssl_mode=VERIFY_IDENTITY` })).code).toBe(
    "database_tls",
  );
});

test("says so when a filter holds a character that Airflow's tables cannot", async () => {
  await expectReadable({ databaseUrl: databaseUrl() });
  await expect(rowsOf({ key: "🚀" })).rejects.toThrow("emoji");
});

test("prefers TLS, and does without only where the server has none and nobody required it", async () => {
  const cipher = sql`(select length(variable_value) > 0 from performance_schema.session_status where variable_name = 'Ssl_cipher')`;
  const isEncrypted = async (url: string) => {
    configure({ databaseUrl: url });
    return (await select(cipher))[0]?.value;
  };
  expect([await isEncrypted(databaseUrl()), await isEncrypted(`${databaseUrl()}?ssl_mode=DISABLED`)]).toEqual(
    [1, 0],
  );
  await execute(
    databaseUrl(),
    "set global ssl_cert = null, global ssl_key = null, global ssl_ca = null; alter instance reload tls no rollback on error",
  );
  expect(await isEncrypted(databaseUrl())).toBe(0);
  expect((await failureOf({ databaseUrl: `${databaseUrl()}?ssl_mode=REQUIRED` })).code).toBe("database_tls");
});
