import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { NO_CLOUD } from "@/test/support/no-cloud";
import { ROOT } from "@/test/support/servers/process";
import { expect, test } from "@/test/support/test";

async function agent(...options: string[]) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, "dist", "cli.js"), "mcp", ...options],
      env: NO_CLOUD,
    }),
  );
  async function use(name: string, given: Record<string, unknown>): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: given });
    return (isError ? "Error: " : "") + (content as { text: string }[])[0]?.text;
  }
  return { client, use };
}

test("an agent finds its way from a failed run to the cause", async ({ demo }) => {
  const { client, use } = await agent("--data-dir", demo.dataDir);
  const { dag, run } = JSON.parse(await use("list_runs", { dag_has: "ORDERS", state: "failed" })).runs[0];
  expect(JSON.parse(await use("explain_failure", { dag, run })).tasks).toMatchObject([
    { task: "load", suspects: [expect.stringContaining("region_id"), expect.anything()] },
  ]);
  expect(await use("read_log", { dag, run, task: "load" })).toMatch(/KeyError: 'region'$/);
  expect(await use("get_value", { dag, run, task: "extract", path: "/totals/0/region_id" })).toMatch(
    /\n"north"$/,
  );
  expect(await use("find_drift", { dag })).toContain("fell to 12");
  expect(
    JSON.parse(await use("fields_over_runs", { dag, column: ["extract/rows"], where: "rows < 100" })).rows,
  ).toEqual([[expect.anything(), "success", "12"]]);
  expect(await use("test_pull", { dag, run, task: "load", call: "ti.xcom_pull('extrct')" })).toMatch(
    /"returns":"None".*extract/,
  );
  await client.close();
});

test("every tool only reads, none reveals, and long answers say how to go on", async ({
  airflow3: { fixture },
}) => {
  const { client, use } = await agent("--database-url", fixture.databaseUrl, "--logs-dir", fixture.logsDir);
  const { tools } = await client.listTools();
  expect(tools.map(({ annotations }) => annotations?.readOnlyHint)).toEqual(Array(8).fill(true));
  expect(JSON.stringify(tools)).not.toContain("reveal");

  const [{ dag, run, task, key }] = JSON.parse(
    await use("list_xcoms", { dag: "value_types", q: "password" }),
  ).xcoms;
  expect(await use("get_value", { dag, task, key })).toContain('"***"');
  for (const name of ["get_value", "read_log"])
    expect(await use(name, { dag, run, task, reveal: true })).toMatch(
      /^Error: There is no parameter "reveal"/,
    );
  expect(await use("read_log", { dag, run, task })).not.toContain("made-up-password");
  expect(await use("list_xcom", {})).toMatch(/^Error: .*Did you mean "list_xcoms"/);
  expect(await use("list_xcoms", { limit: 1000 })).toMatch(/^Error: .*1 to 40/);

  const first = JSON.parse(await use("list_xcoms", { limit: 1 }));
  expect(
    JSON.parse(await use("list_xcoms", { limit: 1, cursor: first.more.split(" ").at(-1) })).xcoms,
  ).not.toEqual(first.xcoms);
  const [large] = JSON.parse(
    await use("list_xcoms", { dag: "payload_sizes", where: "len(value) > 5000" }),
  ).xcoms;
  const name = { dag: large.dag, task: large.task, key: large.key };
  const [start, next] = [await use("get_value", name), await use("get_value", { ...name, offset: 8000 })];
  expect([start.length < 8200, start.split("\n")[0]]).toEqual([true, expect.stringContaining("offset=8000")]);
  expect(next.split("\n")[0]).toContain("offset=16000");
  await client.close();
});

test("a client that closes its side at once still gets its answer", ({ airflow3 }) => {
  const clientInfo = { name: "test", version: "1" };
  const input = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { id: 2, method: "tools/call", params: { name: "explain_failure", arguments: { dag: "dag_xcom" } } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
  const command = [join(ROOT, "dist", "cli.js"), "mcp", "--database-url", airflow3.fixture.databaseUrl];
  expect(
    execFileSync(process.execPath, command, {
      input,
      env: { ...process.env, ...NO_CLOUD },
      encoding: "utf8",
    }),
  ).toContain("`ringkas` failed.");
});
