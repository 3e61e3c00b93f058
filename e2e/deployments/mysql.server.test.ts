import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { execute } from "../support/fixtures";
import { withFixture, withServer } from "../support/in-process";
import { rowsOf } from "../support/listing";
import { startMysql } from "../support/servers/mysql";
import { expectReadable, failureOf, serverTests } from "./any-server";

const server = withServer(() => startMysql());
const fixture = withFixture("2.11-mysql", server);
const databaseUrl = () => fixture().databaseUrl;

serverTests({
  server,
  databaseUrl,
  slow: sql`(select count(*) from xcom where sleep(40) = 0)`,
  writing: sql`(select max(id) from dag_run for update)`,
  keyColumn: "`key`",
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
