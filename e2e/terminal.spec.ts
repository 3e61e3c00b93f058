import { execFile } from "node:child_process";
import { join } from "node:path";
import { COMMANDS } from "@/bin/commands";
import { addDailyRuns } from "@/test/support/daily-runs";
import { openFixture } from "@/test/support/fixtures";
import { NO_CLOUD } from "@/test/support/no-cloud";
import { ROOT } from "@/test/support/servers/process";
import type { Connected } from "@/test/support/test";
import { expect, test } from "@/test/support/test";

const CLI = join(ROOT, "dist", "cli.js");

/** Runs a line of shell in which `xb` is the command. */
function shell(
  line: string,
  env: Record<string, string> = {},
): Promise<{ code: number; out: string; err: string }> {
  const options = {
    env: {
      PATH: process.env.PATH,
      NODE_ENV: "production",
      TERM: "xterm-256color",
      ...NO_CLOUD,
      ...env,
    } as const,
    maxBuffer: 2 ** 26,
  };
  return new Promise((resolve) =>
    execFile(
      "bash",
      ["--norc", "-o", "pipefail", "-c", line.replace(/\bxb\b/g, `node ${CLI}`)],
      options,
      (error, out, err) => resolve({ code: Number(error?.code ?? 0), out, err }),
    ),
  );
}

const on = ({ fixture }: Connected) => ({
  XCOM_BROWSER_DATABASE_URL: fixture.databaseUrl,
  XCOM_BROWSER_LOGS_DIR: fixture.logsDir,
});

test("get prints one value, exact and masked, and nothing else", async ({ airflow3 }) => {
  const get = (args: string) => shell(`xb get ${args}`, on(airflow3));
  expect(await get("awkward_values values big_int_nested --path ids/0")).toEqual({
    code: 0,
    out: "9007199254740993\n",
    err: "",
  });
  expect((await get("price_tracking process_data")).out).toBe('{"usd": 66980.0, "change": -0.4}\n');
  expect(
    (await get("price_tracking process_data --path /usd --run ' manual__2026-11-02T00:10:00+00:00'")).out,
  ).toBe("67310.25\n");
  expect((await get("fan_out check --map 2")).out).toBe("33\n");
  const [secret] = (
    await shell("xb list --dag value_types --secret --limit 1 | cut -f3,5", on(airflow3))
  ).out.split("\n");
  expect((await get(`value_types ${secret}`)).out).toContain('"***"');
  expect((await get(`value_types ${secret} --reveal`)).out).toContain("made-up-password");
});

test("what cannot be answered exits with 2, and says what would work", async ({ airflow3 }) => {
  const cases: [string, RegExp][] = [
    ["gte a b", /Did you mean get\?/],
    ["get a b --revael", /Did you mean --reveal\?/],
    ["get dag_xcom", /Usage: xcom-browser get DAG TASK/],
    ["get dag_xcom ringaks", /Did you mean the task ringkas\?/],
    ["get fan_out check", /each map index/],
    ["get dag_xcom ringkas --path /nope", /has the keys jumlah_data/],
    ["list --pushed-from someday", /^--pushed-from: /],
    ["list --dag --json", /--dag needs a value/],
    ["drift nope", /no DAG nope/],
    ["why https://airflow.example/pools", /not understood/],
  ];
  for (const [args, message] of cases)
    expect(await shell(`xb ${args}`, on(airflow3)), args).toEqual({
      code: 2,
      out: "",
      err: expect.stringMatching(message),
    });
  for (const name of Object.keys(COMMANDS))
    expect((await shell(`xb ${name} --help`)).out).toContain(`Example:\n  xcom-browser ${name}`);
});

test("list gives every row to a pipe, and ends quietly when that closes", async ({ airflow3 }) => {
  const { count } = await (await fetch(`${airflow3.url}/api/xcoms/count`)).json();
  const lines = (await shell("xb list --json", on(airflow3))).out.trim().split("\n");
  expect(new Set(lines.map((line) => JSON.parse(line).id)).size).toBe(count);
  expect(await shell("xb list --dag fan_out --where 'value == 31' | cut -f3-", on(airflow3))).toMatchObject({
    out: "check\t0\treturn_value\tint\t31\n",
    err: "",
  });
  expect(await shell("xb list --json | true", on(airflow3))).toEqual({ code: 0, out: "", err: "" });
});

test("at a terminal it is coloured, and a value's control characters never arrive", async () => {
  const fixture = await openFixture("2.11-sqlite");
  await addDailyRuns(fixture.databaseUrl, "hostile", [0], () => ({
    "t k\u001b[2J": 1,
    t: { text: "a\u001b[2J\u009b2J\u202e\r" },
  }));
  for (const args of ["get hostile t", "list --dag hostile", "get hostile t nope"]) {
    const { out } = await shell(`script -qec 'xb ${args}' /dev/null`, {
      XCOM_BROWSER_DATABASE_URL: fixture.databaseUrl,
    });
    expect(out, args).toContain("\\u001b[2J");
    expect(
      ["\u001b[2J", "\u009b", "\u202e"].filter((sign) => out.includes(sign)),
      args,
    ).toEqual([]);
    if (!args.endsWith("nope")) expect(out, args).toContain("\u001b[3");
  }
  await fixture.close();
});

test("on the demo, commands ask its server, or take turns at its folder", async ({ demo }) => {
  test.slow();
  const env = { XCOM_BROWSER_DATA_DIR: demo.dataDir };
  expect(await shell("xb drift daily_orders", env)).toMatchObject({
    code: 1,
    out: expect.stringMatching(/^field_removed +`extract`.*renamed/),
    err: expect.stringContaining("newest run"),
  });
  expect(await shell("xb drift fan_out", env)).toMatchObject({
    code: 0,
    out: "",
    err: expect.stringContaining("Too few runs"),
  });
  const why = await shell("xb why https://airflow.example/dags/daily_orders/grid", env);
  expect(why).toMatchObject({
    code: 0,
    out: expect.stringMatching(/KeyError: 'region'\n.*\n.*total\["region"\].*\n\n +1\. .*region_id/),
  });

  const dataDir = test.info().outputPath("demo");
  const both = await shell("xb get 02_xcom produce_value & xb get 02_xcom produce_value; wait", {
    XCOM_BROWSER_DATA_DIR: dataDir,
  });
  expect(both.out, both.err).toBe('"data-from-upstream"\n'.repeat(2));
});
