import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { getJson } from "@/bench/measure";
import type { XcomPage } from "@/features/grid/models";
import { withParams } from "@/lib/url";
import { openFixture } from "../support/fixtures";
import { startProduct } from "../support/product";
import { RUN, visits } from "../support/routes";
import { startMysql } from "../support/servers/mysql";
import { startPostgres } from "../support/servers/postgres";
import { type DatabaseServer, run } from "../support/servers/process";

async function dumpDigest({ binDir, socket }: DatabaseServer, databaseUrl: string): Promise<string> {
  const { protocol, password, pathname } = new URL(databaseUrl);
  const dump =
    protocol === "mysql:"
      ? await run(join(binDir, "mysqldump"), [
          "-S",
          socket,
          "-uroot",
          `-p${password}`,
          "--skip-dump-date",
          "--hex-blob",
          pathname.slice(1),
        ])
      : await run(join(binDir, "pg_dump"), [databaseUrl]);
  expect(dump).toContain("ringkas");
  // pg_dump fences its output with a random key.
  return createHash("sha256")
    .update(dump.replace(/^\\(un)?restrict .*$/gm, ""))
    .digest("hex");
}

test.each([
  ["3.4-upgraded-postgres", startPostgres],
  ["2.11-mysql", startMysql],
] as const)(
  "every page and reading route leaves %s as it was, even for a superuser",
  { timeout: 180_000 },
  async (name, start) => {
    const server = await start();
    onTestFinished(server.stop);
    const { databaseUrl, logsDir, close } = await openFixture(name, server);
    onTestFinished(close);
    const before = await dumpDigest(server, databaseUrl);

    const product = await startProduct(["--database-url", databaseUrl, "--logs-dir", logsDir]);
    onTestFinished(product.stop);
    const { rows } = await getJson<XcomPage>(withParams(`${product.url}/api/xcoms`, RUN));
    const [otherId = "", id = ""] = rows.map((row) => row.id);
    for (const [route, { query = {}, shows = /./ }] of Object.entries(visits({ id, otherId }))) {
      // The forms for triggering and editing need Airflow's API.
      if (!route.startsWith("GET ") || /\/(trigger|draft)/.test(route)) continue;
      const response = await fetch(
        withParams(product.url + route.slice("GET ".length).replace("{id}", id), query),
      );
      expect(await response.text(), route).toMatch(shows);
    }
    expect(await dumpDigest(server, databaseUrl)).toBe(before);
  },
);
