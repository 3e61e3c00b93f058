/** The sign-ins of managed Airflows, by stand-ins on loopback before a real Airflow. They follow the vendors' documents. */

import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { listXcoms } from "@/features/grid/operations";
import { remembered } from "@/lib/remembered";
import { shellWord } from "@/lib/text/shell";
import { withParams } from "@/lib/url";
import { OPERATOR } from "@/lib/viewer";
import { AirflowClient } from "@/rest/client";
import { restSource } from "@/rest/source";
import { restRefusals } from "@/rest/xcom-writer";
import type { AirflowHome } from "../airflow/home";
import { isAirflow2 } from "../airflow/install";
import { authorizationOf } from "../live/recorded";
import { VERSION } from "../live/version";
import { call } from "../support/context";
import { launch, startProduct } from "../support/product";
import { TASK } from "../support/routes";
import { forward, serveForTest } from "../support/servers/http";
import { ROOT } from "../support/servers/process";

const AWS_KEY = "made-up-key-id";

async function scratchFile(name: string, content = ""): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "xcom-managed-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

async function start(args: string[], env?: Record<string, string>) {
  const product = await startProduct(args, env);
  onTestFinished(product.stop);
  return product.url;
}

async function expectXcoms(url: string, init?: RequestInit) {
  const answer = await fetch(withParams(`${url}/api/xcoms`, TASK), init);
  expect(await answer.text()).toContain("rata_rata");
}

export function managedContract(airflow: () => AirflowHome): void {
  const onAirflow2 = isAirflow2(VERSION);
  const asAdmin = remembered(() => authorizationOf(airflow(), airflow().username));

  test("Astro: a pasted address with a deployment's path, and a token that /version wants too", async () => {
    const authorization = await asAdmin();
    const gateway = await serveForTest((request, response) => {
      if (request.headers.authorization !== "Bearer astro-token")
        return void response.writeHead(403).end("RBAC: access denied");
      forward(request, response, airflow().airflowUrl + request.url?.replace("/d1a2b3c", ""), authorization);
    });
    const address = ["--airflow-url", ` ${gateway}/d1a2b3c/api/v2/ `];
    await expectXcoms(await start(address, { XCOM_BROWSER_AIRFLOW_TOKEN: "Bearer astro-token\r" }));

    const refused = launch(["check", ...address], { XCOM_BROWSER_AIRFLOW_TOKEN: "wrong" });
    expect([await refused.exitCode, refused.output()]).toEqual([
      1,
      expect.stringContaining("refused the token"),
    ]);

    const shared = await start([...address, "--sign-in"], { XCOM_BROWSER_SECRET: "s".repeat(32) });
    await expectXcoms(shared, { headers: { authorization: "Bearer astro-token" } });
    const statusOf = async (path: string) =>
      (await fetch(shared + path, { headers: { authorization: "Bearer wrong" } })).status;
    expect([await statusOf("/api/xcoms"), await statusOf("/api/health")]).toEqual([401, 200]);
  });

  test("Composer: a command's token is renewed once when the gateway sends it to sign in", async () => {
    const [authorization, runs] = [await asAdmin(), await scratchFile("runs")];
    let valid = "Bearer token-1";
    const gateway = await serveForTest((request, response) => {
      if (request.headers.authorization !== valid)
        return void response.writeHead(302, { location: "/signin" }).end();
      forward(request, response, airflow().airflowUrl + request.url, authorization);
    });
    const url = await start([
      "--airflow-url",
      gateway,
      "--token-command",
      `echo >> ${runs}; echo token-$(grep -c ^ ${runs})`,
    ]);
    await expectXcoms(url);
    valid = "Bearer token-2";
    await Promise.all([expectXcoms(url), expectXcoms(url), expectXcoms(url)]);
    expect(await readFile(runs, "utf8")).toBe("\n\n");
  });

  test("MWAA: a profile's credentials open a session, and another when that ends", async () => {
    const authorization = await asAdmin();
    const [login, cookie] = onAirflow2
      ? ["/aws_mwaa/login", "session"]
      : ["/pluginsv2/aws_mwaa/login", "_token"];
    const [webTokens, sessions] = [new Set<string>(), new Set<string>()];
    let issued = 0;
    const aws = await serveForTest(({ method, url, headers }, response) => {
      const isSigned = new RegExp(`Credential=${AWS_KEY}/\\d{8}/eu-west-1/airflow/aws4_request`).test(
        `${headers.authorization}`,
      );
      if (!isSigned || `${method} ${url}` !== "POST /webtoken/my-env")
        return void response.writeHead(404).end('{"message": "Environment not found"}');
      webTokens.add(`web-${++issued}`);
      response.end(JSON.stringify({ WebToken: `web-${issued}`, WebServerHostname: "127.0.0.1:1" }));
    });
    const webServer = await serveForTest(async (request, response) => {
      if (request.url?.endsWith("/aws_mwaa/login")) {
        const token = new URLSearchParams(await text(request)).get("token") ?? "";
        if (request.url !== login || !webTokens.delete(token)) return void response.writeHead(404).end();
        sessions.add(onAirflow2 ? `session=${token}` : `Bearer ${token}`);
        return void response
          .writeHead(302, { location: "/home", "set-cookie": `${cookie}=${token}; Secure; Path=/` })
          .end();
      }
      if (!sessions.has(`${request.headers[onAirflow2 ? "cookie" : "authorization"]}`))
        return void response.writeHead(401).end("{}");
      forward(request, response, airflow().airflowUrl + request.url, authorization);
    });
    const profile = `[profile team]\nregion = eu-west-1\naws_access_key_id = ${AWS_KEY}\naws_secret_access_key = made-up\n`;
    const env = {
      AWS_ENDPOINT_URL_MWAA: aws,
      AWS_PROFILE: "team",
      AWS_CONFIG_FILE: await scratchFile("config", profile),
    };

    const url = await start(["--mwaa", "my-env", "--airflow-url", webServer], env);
    await expectXcoms(url);
    sessions.clear();
    await expectXcoms(url);

    const outputOf = async (name: string, changes = {}) => {
      const { exitCode, output } = launch(["check", "--mwaa", name], { ...env, ...changes });
      return `${await exitCode} ${output()}`;
    };
    expect(await outputOf("my-env")).toMatch(/^1 .*cannot be reached at 127.0.0.1:1/);
    expect(await outputOf("other")).toMatch(
      /^1 MWAA gave no sign-in for other in eu-west-1: Environment not found/,
    );
    expect(await outputOf("my-env", { AWS_PROFILE: "" })).toMatch(/^1 AWS gave no credentials/);
  });

  if (onAirflow2)
    test("a name and password work where the API takes only sessions, as it does by default", async () => {
      const { airflowUrl, username, password } = airflow();
      const withoutBasicAuth = await serveForTest((request, response) =>
        forward(request, response, airflowUrl + request.url),
      );
      const env = { XCOM_BROWSER_AIRFLOW_USERNAME: username, XCOM_BROWSER_AIRFLOW_PASSWORD: password };
      await expectXcoms(await start(["--airflow-url", withoutBasicAuth], env));
      const { exitCode, output } = launch(["check", "--airflow-url", withoutBasicAuth], env);
      expect(await exitCode, output()).toBe(0);
    });

  test("at a terminal, asks for a name and a password, again after a slip, and does not show it", async () => {
    const { airflowUrl, username, password } = airflow();
    const command = [process.execPath, join(ROOT, "dist", "cli.js"), "check", "--airflow-url", airflowUrl]
      .map(shellWord)
      .join(" ");
    const terminal = spawn("script", ["-qec", command, "/dev/null"]);
    onTestFinished(() => void terminal.kill());
    let screen = "";
    terminal.stdout.on("data", (chunk) => {
      screen += chunk;
    });
    let answered = 0;
    for (const [question, typed] of [
      ["User name", username],
      ["Password", "a slip"],
      ["User name", ` ${username}`],
      ["Password", password],
    ] as const) {
      await vi.waitFor(() => expect(screen.slice(answered)).toContain(question), 30_000);
      answered = screen.length;
      terminal.stdin.write(`${typed}\r`);
    }
    await vi.waitFor(() => expect(terminal.exitCode, screen).toBe(0), 30_000);
    expect(screen).toContain("XComs are read through it");
    expect([screen.includes(password), screen.includes("a slip")]).toEqual([false, false]);
  });

  test("a kept preview serves only the credentials that read it, and lists are always of one run", async () => {
    const authorization = await asAdmin();
    const paths: string[] = [];
    const gateway = await serveForTest((request, response) => {
      paths.push(request.url ?? "");
      forward(request, response, airflow().airflowUrl + request.url, authorization);
    });
    const valuesReadBy = async (client: AirflowClient) => {
      const before = paths.length;
      const { rows } = await call(
        listXcoms,
        { dag: "fan_out" },
        { source: restSource(client, OPERATOR, []) },
      );
      return [rows.length, paths.slice(before).filter((path) => path.includes("/xcomEntries/")).length];
    };
    const [one, another] = [
      new AirflowClient({ url: gateway, token: "one" }),
      new AirflowClient({ url: gateway, token: "another" }),
    ];
    const [rows, first] = await valuesReadBy(one);
    // Some releases edit a value without changing its timestamp, so nothing is kept of theirs.
    const again = restRefusals(VERSION).write?.includes("as a string") ? rows : 0;
    expect([first, (await valuesReadBy(one))[1], (await valuesReadBy(another))[1]]).toEqual([
      rows,
      again,
      rows,
    ]);
    expect(paths.filter((path) => /dagRuns\/~.*xcomEntries/.test(path))).toEqual([]);
  });
}
