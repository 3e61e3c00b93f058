import { getTableName, inArray, type SQL, sql } from "drizzle-orm";
import type { StorageFacts } from "@/lib/airflow/storage";
import type { Engine } from "@/lib/engine";
import { nullable, num, text } from "../fields";
import type { Db } from "../read";

const JSONB_LIMIT = 2 ** 28 - 1;
const BYTEA_LIMIT = 2 ** 30 - 1;
const MYSQL_BLOB_LIMIT = 2 ** 16 - 1;
const SQLITE_DEFAULT_LIMIT = 1_000_000_000;

const ofMysqlTables = (tables: string[]) =>
  sql`table_schema = database() and ${inArray(sql`table_name`, tables)}`;

export const DISK_BYTES: Record<Engine, (tables: string[]) => SQL> = {
  postgres: (tables) =>
    sql.join(
      tables.map((table) => sql`pg_total_relation_size(to_regclass(${table}))`),
      sql` + `,
    ),
  mysql: (tables) =>
    sql`(select sum(data_length + index_length) from information_schema.tables where ${ofMysqlTables(tables)})`,
  sqlite: () => sql`null`,
};

async function valueLimit(db: Db, tables: string[]): Promise<StorageFacts["limit"]> {
  if (db.dialect.engine === "sqlite")
    return {
      bytes: SQLITE_DEFAULT_LIMIT,
      cause: "SQLite's longest value, unless Airflow's SQLite was built otherwise",
    };
  if (db.dialect.engine === "postgres") {
    return db.layout.storage === "json"
      ? { bytes: JSONB_LIMIT, cause: "the most that Postgres's jsonb holds in one string, list or object" }
      : { bytes: BYTEA_LIMIT, cause: "the most that Postgres's bytea holds" };
  }
  const [column] = await db.select(
    { type: text(sql`data_type`), packet: num(sql`@@global.max_allowed_packet`) },
    sql`from information_schema.columns where ${ofMysqlTables(tables)} and column_name = 'value'`,
  );
  return !column || column.type === "blob"
    ? { bytes: MYSQL_BLOB_LIMIT, cause: "the most that the BLOB column of Airflow 2.8 and earlier holds" }
    : { bytes: column.packet, cause: "this MySQL server's max_allowed_packet" };
}

export async function storageFacts(db: Db): Promise<StorageFacts> {
  const tables = db.layout.xcomSources.map((source) => getTableName(source.value.table));
  const size = db.seesEverything ? DISK_BYTES[db.dialect.engine](tables) : sql`null`;
  const [disk] = await db.select({ bytes: nullable(num(size)) }, sql``);
  return {
    limit: await valueLimit(db, tables),
    diskBytes: disk?.bytes ?? null,
    storedSizeIsExact: db.values.storedSizeIsExact,
    keepsEarlierTries: db.layout.name === "3.4",
  };
}
