import type { FixtureName } from "@/test/airflow/record/fixtures";
import { disconnect } from "@/test/support/context";
import { execute, loadDump, openFixture } from "@/test/support/fixtures";
import { fill } from "./fill";
import { planOf, type Shape } from "./shapes";

export interface Dataset {
  fixture: FixtureName;
  shape: Shape;
  xcoms: number;
}

/** Fills a database on the server, or reuses the one that an earlier run finished there. SQLite needs no server. */
export async function filledDatabase(
  { fixture, shape, xcoms }: Dataset,
  serverUrl = "",
): Promise<{ url: string; close(): Promise<void> }> {
  if (fixture.endsWith("sqlite")) {
    const { databaseUrl, close } = await openFixture(fixture);
    await fill(databaseUrl, planOf(shape, xcoms));
    return { url: databaseUrl, close };
  }
  const name = `bench_${fixture}_${shape}_${xcoms}`.replace(/\W/g, "_");
  const url = serverUrl.replace(/[^/]*$/, name);
  const finished = await execute(url, "select * from bench_finished").then(
    () => true,
    () => false,
  );
  if (!finished) {
    await execute(serverUrl, `drop database if exists ${name}`);
    await execute(serverUrl, `create database ${name}`);
    await loadDump(fixture, url);
    await fill(url, planOf(shape, xcoms));
    await execute(url, "create table bench_finished (id int)");
  }
  return { url, close: disconnect };
}
