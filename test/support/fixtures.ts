import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { createConnection } from "mysql2/promise";
import postgres from "postgres";
import type { ServerAddress } from "@/db/database-url";
import { parseDatabaseUrl } from "@/db/database-url";
import { createCluster } from "@/demo/data-folder";
import { startEmbeddedPostgres } from "@/demo/embedded-postgres";
import manifest from "@/package.json" with { type: "json" };
import { copyPrepared } from "./prepared";
import { type DatabaseServer, ROOT, run } from "./servers/process";

export interface Fixture {
  databaseUrl: string;
  /** PGlite, which takes one connection: good for tests in this process, not for a product started beside it. */
  embedded: boolean;
  logsDir: string;
  /** A scratch folder that holds the unpacked files. */
  folder: string;
  close(): Promise<void>;
}

export const fixturePath = (name: string, file: string) => join(ROOT, "test", "fixtures", name, file);

const unzipped = (name: string, file: string) => gunzipSync(readFileSync(fixturePath(name, file)));

/** Runs statements on a test's own database. */
export async function execute(url: string, statements: string): Promise<void> {
  if (url.startsWith("sqlite")) {
    const database = new DatabaseSync(url.slice("sqlite:///".length));
    database.exec(statements);
    database.close();
  } else if (url.startsWith("mysql")) {
    const connection = await createConnection({ uri: url, multipleStatements: true });
    await connection.query(statements).finally(() => connection.end());
  } else {
    const { engine: _, options: __, ...address } = parseDatabaseUrl(url) as ServerAddress;
    const client = postgres({ ...address, max: 1, onnotice: () => {} });
    await client.unsafe(statements).finally(() => client.end());
  }
}

export function loadDump(name: string, url: string): Promise<void> {
  // PGlite keeps one session for all connections, and a dump empties the search path.
  const reset = name.endsWith("postgres") ? "\nset search_path = public;" : "";
  return execute(url, `${unzipped(name, "metadata.sql.gz")}${reset}`);
}

/** Into `logs` in that folder. */
export const unpackLogs = (name: string, folder: string) =>
  run("tar", ["-xzf", fixturePath(name, "logs.tar.gz"), "-C", folder]);

let created = 0;

export async function createDatabase(server: DatabaseServer): Promise<string> {
  const name = `test_${process.pid}_${created++}`;
  await execute(server.url, `create database ${name}`);
  return server.url.replace(/[^/]*$/, name);
}

async function startEmptyPostgres(folder: string) {
  const shelf = join(ROOT, ".cache", `pglite-${manifest.dependencies["@electric-sql/pglite"]}`);
  await copyPrepared(shelf, folder, createCluster);
  return startEmbeddedPostgres(folder);
}

/** A private copy of a recording from a real Airflow. A Postgres one is loaded into PGlite unless a server is given. */
export async function openFixture(name: string, server?: DatabaseServer): Promise<Fixture> {
  const folder = await mkdtemp(join(tmpdir(), "xcom-fixture-"));
  const logsDir = join(folder, "logs");
  await mkdir(logsDir);
  await unpackLogs(name, folder);
  const remove = () => rm(folder, { recursive: true, force: true });

  if (existsSync(fixturePath(name, "airflow.db.gz"))) {
    await writeFile(join(folder, "airflow.db"), unzipped(name, "airflow.db.gz"));
    return { databaseUrl: `sqlite:///${folder}/airflow.db`, embedded: false, logsDir, folder, close: remove };
  }
  const embedded = server ? undefined : await startEmptyPostgres(join(folder, "database"));
  const databaseUrl = server ? await createDatabase(server) : (embedded?.url ?? "");
  await loadDump(name, databaseUrl);
  return {
    databaseUrl,
    embedded: !!embedded,
    logsDir,
    folder,
    async close() {
      await embedded?.stop();
      await remove();
    },
  };
}
