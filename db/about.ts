import { sql } from "drizzle-orm";
import type { About } from "@/lib/source";
import { parseDatabaseUrl, placeOf } from "./database-url";
import { text } from "./fields";
import type { LayoutName } from "./layouts/layout";
import type { Db, Reader } from "./read";
import { dagRun } from "./schema/airflow";

type Guess = [number: string, range: string];

/** Releases share a migration head, so each stands for a range, whose newest rules are applied. */
const BY_HEAD = new Map<string, Guess>([
  ["29ce7909c52b", ["3.0.2", "3.0.0 to 3.0.2"]],
  ["fe199e1abd77", ["3.0.6", "3.0.3 to 3.0.6"]],
  ["cc92b33c6709", ["3.1", "3.1"]],
  ["509b94a1042d", ["3.1", "3.1"]],
  ["1d6611b6ab7c", ["3.2", "3.2"]],
  ["d2f4e1b3c5a7", ["3.3", "3.3"]],
]);

const BY_LAYOUT: Record<LayoutName, Guess> = {
  "2.x": ["2.11", "2.7 to 2.11"],
  "3.0-3.3": ["3.3", "3.0 to 3.3"],
  "3.4": ["3.4", "3.4"],
};

const ENGINE_NAMES = { postgres: "Postgres", mysql: "MySQL", sqlite: "SQLite" };

const layoutOf = async (reader: Reader) => reader.database.layout ?? reader.read([], async (db) => db.layout);

export async function aboutDatabase(reader: Reader): Promise<About> {
  const { name, xcomSources } = await layoutOf(reader);
  return {
    major: name === "2.x" ? 2 : 3,
    engine: parseDatabaseUrl(reader.database.options.url).engine,
    hasLoops: name === "3.4",
    earlierTries: name !== "3.4" ? "none" : xcomSources.length > 1 ? "some" : "all",
  };
}

export async function inferredVersion(reader: Reader) {
  const { name } = await layoutOf(reader);
  const head = (db: Db) => db.select({ head: text(sql`version_num`) }, sql`from alembic_version`);
  // A user who is granted only the tables that hold data may not read this one.
  const heads = name === "3.0-3.3" ? await reader.read([], head).catch(() => []) : [];
  const [number, range] = BY_HEAD.get(heads[0]?.head ?? "") ?? BY_LAYOUT[name];
  return { number, range };
}

export function databaseStatus(reader: Reader, showPlaces: boolean) {
  const { url, embedded } = reader.database.options;
  return reader.read([], async (db) => {
    // Naming the tables proves that they may be read.
    const tables = [dagRun, ...db.layout.xcomSources.flatMap((source) => source.tables)];
    const readable = tables.map((table) => sql`not exists (select 1 from ${table} where 1 = 0)`);
    const [server] = await db.select(
      { version: text(db.dialect.serverVersion) },
      sql`from (select 1) one where ${sql.join(readable, sql` and `)}`,
    );
    const place = embedded
      ? " embedded in the demo"
      : showPlaces
        ? ` at ${placeOf(parseDatabaseUrl(url))}`
        : "";
    return [
      { subject: "Database", detail: `${ENGINE_NAMES[db.dialect.engine]} ${server?.version}${place}` },
      { subject: "Layout", detail: `The tables of Airflow ${db.layout.name}` },
    ];
  });
}
