import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { optionOf, parseIni } from "./airflow-home/ini";
import type { Environment } from "./airflow-home/settings";
import { parseCommandLine } from "./options";
import { resolveSettings } from "./settings";

const home = mkdtempSync(join(tmpdir(), "xcom-home-"));
afterAll(() => rmSync(home, { recursive: true }));

const settingsOf = (args: string[], env: Environment = {}) =>
  resolveSettings(parseCommandLine(args, env).options, env);

function fromHome(file: string, env: Environment = {}, args: string[] = []) {
  writeFileSync(join(home, "airflow.cfg"), file);
  return settingsOf(["--airflow-home", home, ...args], env).config;
}

test("an empty configuration gives Airflow's defaults", () => {
  expect(fromHome("")).toMatchObject({
    databaseUrl: `sqlite:///${home}/airflow.db`,
    logsDir: `${home}/logs`,
    airflow: { url: "http://localhost:8080" },
  });
});

const SHARED = ["--database-url", "mysql://db/x", "--airflow-url", "airflow:8080"];
const SECRET = { XCOM_BROWSER_SECRET: "s".repeat(32) };

test.each([["--host=0.0.0.0"], ["--public-url=Xcom.example.com/"], ["--sign-in"]])(
  "%s needs sign-in",
  (option) => {
    expect(() => settingsOf([option], SECRET)).toThrow(/The demo has no accounts/);
    expect(() => settingsOf([option, ...SHARED.slice(0, 2)], SECRET)).toThrow(/--airflow-url/);
    expect(() => settingsOf([option, ...SHARED], { XCOM_BROWSER_SECRET: "short" })).toThrow(/openssl rand/);
    const { config, signIn } = settingsOf([option, ...SHARED], {
      ...SECRET,
      XCOM_BROWSER_AIRFLOW_TOKEN: "own",
    });
    expect([config.signIn, config.airflow]).toEqual([true, { url: "http://airflow:8080", forOthers: true }]);
    expect(signIn?.publicUrl).toBe(option.includes("public") ? "https://xcom.example.com" : undefined);
  },
);

test("a public URL cannot have a path", () => {
  expect(() => settingsOf([...SHARED, "--public-url", "https://example.com/xcom"], SECRET)).toThrow(/a path/);
});

test("reads the file as people save it", () => {
  const file = `\ufeff[database]
    # sql_alchemy_conn = mysql://old/airflow
sql_alchemy_conn : postgresql://a:p%%40ss@$DB_HOST/airflow\t
[logging]  ; where tasks write
base_log_folder=$AIRFLOW_HOME/task logs
[core]
sensitive_var_conn_names = Pin,
    iban
[api]
base_url = https://example.com/airflow/
[common.io]
xcom_objectstorage_path = s3://conn@bucket/xcoms
`;
  expect(
    fromHome(file.replaceAll("\n", "\r\n"), { DB_HOST: "db" }, ["--sensitive-names", "ssn"]),
  ).toMatchObject({
    databaseUrl: "postgresql://a:p%40ss@db/airflow",
    logsDir: `${home}/task logs`,
    sensitiveNames: ["ssn", "pin", "iban"],
    airflow: { url: "https://example.com/airflow" },
    xcomStore: "s3://conn@bucket/xcoms",
  });
});

test("an option beats Airflow's variables, which beat its file", () => {
  const file =
    "[core]\nsql_alchemy_conn = mysql://file/x\n[webserver]\nbase_url = http://localhost:8080\nweb_server_port = 8081";
  const env = {
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: "mysql://env/x",
    AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_PATH: "file:///x",
  };
  expect(fromHome(file)).toMatchObject({
    databaseUrl: "mysql://file/x",
    airflow: { url: "http://localhost:8081" },
  });
  expect(fromHome(file, env)).toMatchObject({ databaseUrl: "mysql://env/x", xcomStore: "file:///x" });
  expect(fromHome(file, { ...env, XCOM_BROWSER_DATABASE_URL: "mysql://own/x" }).databaseUrl).toBe(
    "mysql://own/x",
  );
});

test("names a setting that it cannot follow", () => {
  const file = "[database]\nsql_alchemy_conn_cmd = cat /run/secret";
  expect(() => fromHome(file)).toThrow("[database] sql_alchemy_conn_cmd");
  expect(fromHome(file, {}, ["--database-url", "mysql://own/x"]).notices).toEqual([]);
  const env = { AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_SECRET: "name" };
  expect(() => fromHome("[database]\nsql_alchemy_conn = sqlite:////a.db", env)).toThrow(
    "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_SECRET",
  );
});

test.each([
  [["--port", "http"], "--port must be a number"],
  [["--prot", "1"], "There is no option --prot. Did you mean --port?"],
  [["--logs-dir", "logs"], "needs --database-url or --airflow-url"],
  [["--token-command", "true"], "needs --airflow-url"],
  [["--others", "a=javascript:alert(1)"], "must be an address"],
  [["--airflow-home", "/nowhere"], "There is no /nowhere/airflow.cfg"],
  [["--database-url", "mysql://db/x", "--airflow-url", "http://a:b@host"], "must not hold a user name"],
])("refuses %j with the cause", (args, cause) => {
  expect(() => settingsOf(args)).toThrow(cause);
});

test("variables may be typed loosely", () => {
  const env = {
    XCOM_BROWSER_READ_ONLY: "Yes\r",
    XCOM_BROWSER_DATABASE_URL: " mysql://db/x ",
    XCOM_BROWSER_AIRFLOW_URL: "localhost:8080/api/v2/",
  };
  expect(settingsOf([], env).config).toMatchObject({
    readOnly: true,
    databaseUrl: "mysql://db/x",
    airflow: { url: "http://localhost:8080" },
  });
});

test("any one-line value comes back from an ini file", async () => {
  await fc.assert(
    fc.property(
      fc.string(),
      fc.constantFrom("=", " = ", ": "),
      fc.constantFrom("\n", "\r\n"),
      (value, separator, end) => {
        const file = ["[a]", `Name${separator}${value.replaceAll("%", "%%")}`, "other = 1"].join(end);
        const options = ["Name", "name", "other"].map((name) => optionOf(parseIni(file), "a", name));
        expect(options).toEqual([value.trim(), undefined, "1"]);
      },
    ),
    { seed: 1 },
  );
});

test.each([
  ["acme.ab.astronomer.run/d1a2b3c/api/v2", "https://acme.ab.astronomer.run/d1a2b3c"],
  ["https://acme.astronomer.run/d1a2b3c/dags/etl/grid?tab=logs", "https://acme.astronomer.run/d1a2b3c"],
  [
    "x-dot-us-central1.composer.googleusercontent.com/home",
    "https://x-dot-us-central1.composer.googleusercontent.com",
  ],
  ["HTTPS://Example.com/airflow/", "https://example.com/airflow"],
  ["example.com/dags-team", "http://example.com/dags-team"],
])("Airflow's address alone is enough, pasted as %s", (typed, url) => {
  expect(settingsOf(["--airflow-url", typed]).config).toMatchObject({
    databaseUrl: undefined,
    airflow: { url },
  });
});

test("other instances may be typed loosely", () => {
  expect(
    settingsOf(["--others", " dev = localhost:3001 , https://x.example.com/?a=b,"]).config.others,
  ).toEqual([
    { name: "dev", url: "http://localhost:3001" },
    { name: "x.example.com", url: "https://x.example.com" },
  ]);
});
