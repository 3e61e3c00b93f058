import { sql } from "drizzle-orm";
import type { Engine } from "../dialects/dialect";
import { text } from "../fields";
import type { LayoutName } from "../layouts/layout";
import { read } from "../read";
import { dagRun } from "../schema/airflow";

export interface DatabaseStatus {
  engine: Engine;
  engineVersion: string;
  layout: LayoutName;
}

export function databaseStatus(): Promise<DatabaseStatus> {
  return read(
    async (db) => {
      // Naming the tables proves that they may be read.
      const tables = [dagRun, ...db.layout.xcomSources.flatMap((source) => source.tables)];
      const readable = tables.map((table) => sql`not exists (select 1 from ${table} where 1 = 0)`);
      const [server] = await db.select(
        { version: text(db.dialect.serverVersion) },
        sql`from (select 1) one where ${sql.join(readable, sql` and `)}`,
      );
      return { engine: db.dialect.engine, engineVersion: server?.version ?? "", layout: db.layout.name };
    },
    { about: [] },
  );
}
