import { inArray, type SQLWrapper, sql } from "drizzle-orm";
import { anyOf } from "../fields";
import { type Dialect, equalTo, likePattern, MEGABYTE, oneChunk } from "./dialect";

const lowered = (text: SQLWrapper) => sql`lower(convert(${text} using utf8mb4)) collate utf8mb4_bin`;

const holds = (text: SQLWrapper, fragment: string) =>
  sql`${lowered(text)} like ${lowered(sql`${likePattern(fragment)}`)} escape '!'`;

export const mysqlDialect: Dialect = {
  engine: "mysql",
  values: {
    json: {
      bytes: (value) => sql`cast(cast(${value} as char character set utf8mb4) as binary)`,
      storedSize: (value) => sql`json_storage_size(${value})`,
      storedSizeIsExact: false,
      previewLimit: MEGABYTE,
      holdsAny: (value, fragments) => anyOf(...fragments.map((fragment) => holds(value, fragment))),
    },
    bytes: {
      bytes: (value) => sql`${value}`,
      storedSize: (value) => sql`length(${value})`,
      storedSizeIsExact: true,
      previewLimit: MEGABYTE,
      isPickle: (value) => sql`substr(${value}, 1, 1) = x'80'`,
      // latin1 accepts any byte, and Airflow 2 escapes everything beyond ASCII.
      holdsAny: (value, fragments) =>
        anyOf(...fragments.map((fragment) => holds(sql`convert(${value} using latin1)`, fragment))),
    },
  },
  lateral: true,
  orderedJoin: sql`straight_join`,
  columnsOf: (tables) => sql`
    select table_name, column_name, data_type from information_schema.columns
    where table_schema = database() and ${inArray(sql`table_name`, tables)}`,
  serverVersion: sql`version()`,
  estimatedRows: (table) =>
    sql`(select table_rows from information_schema.tables where table_schema = database() and table_name = ${table})`,
  nameHas: holds,
  // In the character set of Airflow's ids, so that their indexes apply.
  listed: (names) =>
    sql`(select name from json_table(${JSON.stringify(names)}, '$[*]' columns (name varchar(250) character set utf8mb3 collate utf8mb3_bin path '$')) listed)`,
  // MySQL hops through the index by itself.
  distinct: (column, under) =>
    under
      ? sql`(select distinct name from (
          select distinct ${under.column} as parent, ${column} as name from ${column.table}
          where ${inArray(under.column, under.values)}) pairs)`
      : sql`(select distinct ${column} as name from ${column.table})`,
  atKey: equalTo,
  chunkStarts: oneChunk,
};
