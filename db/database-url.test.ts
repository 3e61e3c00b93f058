import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { ServerAddress } from "./database-url";
import { parseDatabaseUrl } from "./database-url";

test.each([
  [
    " PostgreSQL+psycopg2://a:b@db/airflow\r\n",
    { engine: "postgres", host: "db", port: 5432, database: "airflow" },
  ],
  ["postgres://a:p#s?s/1@[::1]:6432/x", { password: "p#s?s/1", host: "::1", port: 6432 }],
  ["postgresql://a:100%@db/x", { password: "100%" }],
  ["postgresql://a@/x?host=/var/run/postgresql", { user: "a", password: "", host: "/var/run/postgresql" }],
  ["postgresql://%2Ftmp/x", { host: "/tmp" }],
  ["postgresql://db:5432/x?user=me%40example.com", { host: "db", user: "me@example.com" }],
  ["mysql+mysqlconnector://a:b@db/x", { engine: "mysql", port: 3306 }],
  ["sqlite:////srv/air flow/airflow.db?timeout=30", { engine: "sqlite", path: "/srv/air flow/airflow.db" }],
  ["sqlite+aiosqlite:///airflow.db", { path: `${process.cwd()}/airflow.db` }],
])("reads %j", (url, address) => {
  expect(parseDatabaseUrl(url)).toMatchObject(address);
});

test.each([
  ["db/airflow", "is not a URL"],
  ["mssql://a:hunter2@db/x", "only Postgres, MySQL and SQLite"],
  ["postgresql://a:hunter2@db:port/x", "malformed host or port"],
  ["postgresql://a:hunter2@db:99999/x", "port outside"],
  ['"mysql://a:hunter2@db/x"', "has quotes around it"],
  ["sqlite://", "no SQLite file"],
])("refuses %j without repeating its password", (url, cause) => {
  expect(() => parseDatabaseUrl(url)).toThrow(cause);
  expect(() => parseDatabaseUrl(url)).not.toThrow("hunter2");
});

test("any percent-encoded user and password come back whole", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.string({ unit: "grapheme" }), (user, password) => {
      const url = `postgresql://${encodeURIComponent(user)}:${encodeURIComponent(password)}@db/x`;
      expect(parseDatabaseUrl(url)).toMatchObject({ user, password, host: "db" });
    }),
    { seed: 1 },
  );
});

test.each([
  ["postgresql://db/x?ssl=true", /"ssl".*sslmode/],
  ["postgresql://db/x?sslmode=verify", /takes disable, allow/],
  ["postgresql://db/x?sslcrl=/a.pem", /"sslcrl"/],
  ["mysql://db/x?sslmode=require", /takes disabled, preferred, required/],
  ["mysql://db/x?ssl_verify_cert=true", /"ssl_verify_cert".*ssl_mode/],
  ["mysql://db/x?tls=true", /"tls"/],
])("refuses a TLS option that it would not follow: %s", (url, message) => {
  expect(() => parseDatabaseUrl(url)).toThrow(message);
});

test("takes a TLS option in any case and with either separator", () => {
  const optionsOf = (url: string) => String((parseDatabaseUrl(url) as ServerAddress).options);
  expect(optionsOf("postgresql://db/x?SSLMode=Verify_Full")).toBe("sslmode=verify-full");
  expect(optionsOf("mysql://db/x?ssl-mode=VERIFY_CA")).toBe("ssl_mode=verify_ca");
});
