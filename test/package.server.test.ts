/** Installs the product outside the checkout, as users do. It needs the npm registry. */

import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { getJson } from "@/bench/measure";
import manifest from "@/package.json";
import type { Fixture } from "./support/fixtures";
import { openFixture } from "./support/fixtures";
import { startProduct } from "./support/product";
import { startMysql } from "./support/servers/mysql";
import { startPostgres } from "./support/servers/postgres";
import { ROOT, run } from "./support/servers/process";

const scratch = await mkdtemp(join(tmpdir(), "xcom-package-"));
afterAll(() => rm(scratch, { recursive: true }));

// npm hands its own settings to the scripts that it runs, and Vitest sets NODE_ENV.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name)),
) as NodeJS.ProcessEnv;
const npm = (cwd: string, ...args: string[]) => run("npm", args, { cwd, env });

async function expectWorking(name: string, source: string, onServers: Fixture[] = []): Promise<void> {
  const folder = join(scratch, name);
  await mkdir(folder);
  await npm(folder, "install", "--prefix", folder, source);
  const command = join(folder, "node_modules", ".bin", "xcom-browser");
  expect(await run(command, ["--version"], { cwd: folder })).toBe(`${manifest.version}\n`);
  expect(await run(command, ["--help"], { cwd: folder })).toContain("--database-url");
  await run(command, ["examples", "dags"], { cwd: folder });
  expect(await readdir(join(folder, "dags"))).toContain("dag_xcom.py");

  expect(Number.parseInt(await run("du", ["-sm", join(folder, "node_modules")]), 10)).toBeLessThan(100);

  const fixture = await openFixture("3.4-sqlite");
  onTestFinished(fixture.close);
  for (const args of [
    ["--data-dir", join(folder, "demo")],
    ["--database-url", fixture.databaseUrl],
  ]) {
    const product = await startProduct(args, {}, command);
    onTestFinished(product.stop);
    const page = await (await fetch(`${product.url}/?task=ringkas`)).text();
    expect(page).toContain("rata_rata");
    expect((await fetch(product.url + /\/_next\/static\/[^"]+\.js/.exec(page)?.[0])).status).toBe(200);
    expect(await (await fetch(`${product.url}/examples`)).text()).toContain("def ringkas");
    const { rows } = await getJson<{ rows: { id: string; type: string }[] }>(
      `${product.url}/api/xcoms?dag=value_types`,
    );
    // A DataFrame is decoded by a worker, which must have been packed too.
    const frame = await getJson<{ text: string }>(
      `${product.url}/api/xcoms/${rows.find((row) => row.type === "DataFrame")?.id}`,
    );
    expect(frame.text).toContain("DataFrame([");
  }
  for (const { databaseUrl } of onServers)
    expect(
      await run(
        command,
        ["get", "dag_xcom", "ringkas", "--path", "rata_rata", "--database-url", databaseUrl],
        { cwd: folder },
      ),
    ).toBe("26.6\n");
}

test("the packed product holds no .env and runs", { timeout: 300_000 }, async () => {
  const secrets = [".env.package-test", "dist/.env", "dist/app/.env", "examples/dags/.env"].map((file) =>
    join(ROOT, file),
  );
  for (const file of secrets) {
    await writeFile(file, "SECRET=made-up\n", { flag: "wx" });
    onTestFinished(() => rm(file));
  }
  await npm(ROOT, "pack", "--ignore-scripts", "--pack-destination", scratch);
  const archive = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  const files = (await run("tar", ["-tzf", archive])).split("\n");
  expect(files.filter((file) => /\/\.env|\/cache\/|__pycache__/.test(file))).toEqual([]);
  const onServers = await Promise.all(
    Object.entries({ "3.4-postgres": startPostgres, "3.4-mysql": startMysql }).map(async ([name, start]) => {
      const server = await start();
      const fixture = await openFixture(name, server);
      onTestFinished(() => fixture.close().then(server.stop));
      return fixture;
    }),
  );
  await expectWorking("from archive", archive, onServers);
});

test("the committed product installs from a git URL and runs", { timeout: 400_000 }, async () => {
  await expectWorking(
    "from-git",
    `git+file://${ROOT}#${(await run("git", ["rev-parse", "HEAD"], { cwd: ROOT })).trim()}`,
  );
});
