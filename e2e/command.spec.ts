import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import type { XcomRow } from "@/lib/airflow/models";
import { runGridHref, xcomHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { changesOn } from "@/test/support/changes";
import { fixturePath } from "@/test/support/fixtures";
import { launch, startProduct } from "@/test/support/product";
import { discoverRoutes } from "@/test/support/routes";
import { freePort, run } from "@/test/support/servers/process";
import { copyDemo, expect, test } from "@/test/support/test";
import { openTriggerForm, runState } from "@/test/support/trigger";

async function runCommand(args: string[], env?: Record<string, string>) {
  const { exitCode, output } = launch(args, env);
  return { code: await exitCode, output: output() };
}

async function statusWith(url: string, headers: Record<string, string>) {
  const [response] = (await once(get(url, { headers }), "response")) as [IncomingMessage];
  return response.resume().statusCode;
}

test("an older Node is told which one is needed", async () => {
  const older = "Object.defineProperty(process.versions,'node',{value:'20.19.0'})";
  const { code, output } = await runCommand([], { NODE_OPTIONS: `--import=data:text/javascript,${older}` });
  expect(output).toContain("needs Node >=26");
  expect(code).toBe(1);
});

test("refuses a foreign Host or Origin on every kind of route", async ({ airflow3 }) => {
  for (const path of ["/", "/api/xcoms", "/icon.svg"]) {
    const url = airflow3.url + path;
    expect(await statusWith(url, { host: "localhost:1234", origin: "http://localhost:1234" })).toBe(200);
    const foreign: Record<string, string>[] = [
      { host: "example.com" },
      { host: "127.0.0.1.example.com" },
      { origin: "http://example.com" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" },
    ];
    for (const headers of foreign) expect(await statusWith(url, headers), JSON.stringify(headers)).toBe(403);
  }
});

test("an unknown parameter is refused on every route of the API, with the nearest name", async ({
  airflow3,
}) => {
  const refusal = async (path: string, method?: string) => {
    const response = await fetch(airflow3.url + path, { method });
    return `${response.status} ${(await response.json()).error?.message}`;
  };
  for (const [method, path = ""] of discoverRoutes().map((route) => route.split(" "))) {
    if (path.startsWith("/api/"))
      expect(await refusal(`${path}?nope=1`, method), path).toMatch(/^400 .*"nope"/);
  }
  const slips = {
    dag_id: "dag",
    dagId: "dag",
    DAG: "dag",
    xcom_key: "key",
    limt: "limit",
    pushed_form: "pushed_from",
  };
  for (const [typed, meant] of Object.entries(slips))
    expect(await refusal(`/api/xcoms?${typed}=x`)).toContain(`Did you mean "${meant}"?`);
});

test("on a real Airflow, another account of the machine is refused", async ({ airflow3, demo }) => {
  test.skip(
    process.platform !== "linux" || process.getuid?.() !== 0,
    "Acting as another account needs root on Linux.",
  );
  const asNobody = (url: string) => {
    const script = `process.setuid(65534); fetch("${url}/api/xcoms").then((r) => r.text()).then(console.log)`;
    return run(process.execPath, ["-e", script]);
  };
  expect(await asNobody(airflow3.url)).toMatch(/"other_account".*--sign-in/);
  expect(await asNobody(airflow3.url.replace("127.0.0.1", "localhost"))).toContain("other_account");
  expect(await asNobody(demo.url)).toContain('"rows"');
});

test("says why it cannot start, without a stack or a password", async ({ airflow3 }) => {
  const cases: [string[], RegExp][] = [
    [["--port", new URL(airflow3.url).port], /the port is taken/],
    [["--database-url", "oracle://a:hunter2@db/x"], /only Postgres, MySQL and SQLite/],
    [["postgresql://a:hunter2@db/x"], /not a command/],
  ];
  for (const [args, message] of cases) {
    const { code, output } = await runCommand(args);
    expect([code, output]).toEqual([args.length > 1 ? 1 : 2, expect.stringMatching(message)]);
    expect(output).not.toMatch(/hunter2|\n +at /);
  }
});

test("with its database down it serves the cause", async ({ page }) => {
  const product = await startProduct([
    "--database-url",
    `postgresql://a:hunter2@127.0.0.1:${await freePort()}/x`,
  ]);
  const health = await page.request.get(`${product.url}/api/health`);
  expect([health.status(), (await health.json()).error.code]).toEqual([503, "database_down"]);
  for (const path of ["/", "/status"]) {
    await page.goto(product.url + path);
    await expect(page.getByText("nothing is listening there")).toBeVisible();
    expect((await page.content()) + product.output()).not.toContain("hunter2");
  }
  await product.stop();
  expect(await product.exitCode).toBe(0);
});

test("an Airflow home is all that it needs, and `check` says what it found", async ({ airflow2 }) => {
  const home = airflow2.fixture.folder;
  await writeFile(join(home, "airflow.cfg"), `[webserver]\r\nweb_server_port = ${await freePort()}\r\n`);
  const { code, output } = await runCommand(["check", "--airflow-home", home]);
  expect(output).toMatch(
    /ok +Database +SQLite 3.*\nok +Layout +The tables of Airflow 2\.x\nfailed +Airflow .*\nok +Logs +From /,
  );
  expect(code).toBe(1);
  expect((await runCommand(["check", "--database-url", airflow2.fixture.databaseUrl])).code).toBe(0);
});

test("`check` fails for a log folder that is missing, or is another Airflow's", async ({ airflow3 }) => {
  const folder = test.info().outputPath("logs");
  const check = () =>
    runCommand(["check", "--database-url", airflow3.fixture.databaseUrl, "--logs-dir", folder]);
  expect(await check()).toEqual({ code: 1, output: expect.stringMatching(/failed +Logs .*does not exist/) });
  await mkdir(join(folder, "dag_id=other"), { recursive: true });
  expect(await check()).toEqual({ code: 1, output: expect.stringContaining("holds none of the logs") });
});

test("a number past its limit is told the limit", async ({ airflow3 }) => {
  const { error } = await (await fetch(`${airflow3.url}/api/runs?limit=100000`)).json();
  expect(error.message).toMatch(/whole number from 1 to \d+/);
});

test("copies the examples, but never over a user's own file", async () => {
  const folder = test.info().outputPath("my dags");
  expect((await runCommand(["examples", folder])).code).toBe(0);
  expect(await readdir(folder)).toEqual(
    (await readdir("examples/dags")).filter((name) => name.endsWith(".py")),
  );
  await writeFile(join(folder, "dag_xcom.py"), "mine");
  expect(await runCommand(["examples", folder])).toEqual({
    code: 1,
    output: expect.stringContaining("differs"),
  });
  expect(await readFile(join(folder, "dag_xcom.py"), "utf8")).toBe("mine");
});

test("the demo survives a kill during its first start, refuses a second on its folder, and points to a local Airflow", async ({
  page,
}) => {
  const dataDir = test.info().outputPath("data");
  const killed = launch(["--port", "0", "--data-dir", dataDir]);
  await expect.poll(killed.output).toContain("Creating the demo's database");
  await sleep(1000);
  killed.child.kill("SIGKILL");
  await killed.exitCode;

  const config = test.info().outputPath("an airflow", "airflow.cfg");
  await mkdir(dirname(config));
  await writeFile(config, "");
  const demo = await startProduct(["--data-dir", dataDir], { AIRFLOW_HOME: dirname(config) });
  expect(demo.output()).toContain(`--airflow-home '${dirname(config)}'`);
  expect(await runCommand(["--port", "0", "--data-dir", `${dataDir}/.`])).toEqual({
    code: 1,
    output: expect.stringContaining("Another demo"),
  });
  await page.goto(`${demo.url}/?task=ringkas`);
  await expect(page.getByText('"rata_rata": 26.6').first()).toBeVisible();
  await demo.stop();
  expect(await demo.exitCode).toBe(0);
});

test("a demo folder of format 1 opens whole, under the same ids, and takes new runs", async ({ page }) => {
  const folder = test.info().outputPath();
  await run("tar", ["-xJf", fixturePath("demo-format-1", "data.tar.xz"), "-C", folder]);
  const saved: XcomRow[] = JSON.parse(
    String(gunzipSync(await readFile(fixturePath("demo-format-1", "rows.json.gz")))),
  );
  const demo = await startProduct(["--data-dir", join(folder, "data")]);
  const api = changesOn(demo.url);
  const ids = new Set(saved.map(({ id }) => id));
  expect((await api.rows({ limit: 1000 })).filter(({ id }) => ids.has(id))).toMatchObject(saved);

  const added = saved.find(({ key }) => key === "added by hand");
  await page.goto(`${demo.url}/?xcom=${added?.id}`);
  await expect(page.getByRole("complementary")).toContainText("9007199254740993");
  await page.getByRole("tab", { name: "Log" }).click();
  await expect(page.getByRole("log")).toContainText("Ringkasan");
  await (await openTriggerForm(page, demo.url, "dag_xcom"))
    .getByRole("button", { name: "Trigger run" })
    .click();
  await expect(runState(page)).toContainText("success");
  await page.goto("about:blank");
  await demo.stop();
});

test("a name shows in the header, the title and each dialog that changes something, and leads to the others", async ({
  page,
  demo,
}) => {
  const named = await startProduct([
    "--data-dir",
    await copyDemo(test.info().outputPath("data")),
    "--name",
    "prod <b>",
    "--others",
    `staging=${demo.url}/runs`,
  ]);
  const row = await changesOn(named.url).row({ task: "ringkas" });
  await page.goto(named.url + xcomHref(row), { waitUntil: "networkidle" });
  await expect(page).toHaveTitle("prod <b> · XCom Browser");
  for (const opener of [/^Edit/, /^Delete/, /^Add/, /^Trigger/]) {
    await page.getByRole("button", { name: opener }).first().click();
    await expect(page.getByRole("dialog").getByRole("heading").first()).toContainText("on prod <b>");
    await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  }
  await page.getByRole("banner").getByRole("button", { name: "prod <b>" }).click();
  await page.getByRole("link", { name: "staging" }).click();
  await expect(page).toHaveURL(demo.url + runGridHref(row));
  await page.goto(`${named.url}/status`);
  await expect(page).toHaveTitle("Status · prod <b> · XCom Browser");
  await page.goto("about:blank");
  await named.stop();
});

test("a filter takes 100 values of 512 characters, and a longer address is refused in words", async ({
  airflow3,
}) => {
  const asking = (count: number, path: string) =>
    fetch(
      withParams(airflow3.url + path, {
        key: ["hello", ...Array.from({ length: count - 1 }, (_, n) => `${n}`.padEnd(512, "한"))],
      }),
    );
  expect((await (await asking(100, "/api/xcoms")).json()).rows[0].key).toBe("hello");
  expect(await (await asking(100, "/")).text()).toContain("world");
  const refused = await asking(500, "/api/xcoms");
  expect([refused.status, (await refused.json()).error.message]).toEqual([431, expect.any(String)]);
});
