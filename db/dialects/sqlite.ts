import { inArray, sql } from "drizzle-orm";
import { anyOf } from "../fields";
import { type Dialect, equalTo, likePattern, MEGABYTE, oneChunk, skipScan, type ValueCodec } from "./dialect";

const codec: ValueCodec = {
  // A JSON column has numeric affinity, and SQLite prints a REAL with other digits than Python wrote.
  bytes: (value) =>
    sql`cast(case when typeof(${value}) = 'real' then python_float(${value}) else ${value} end as blob)`,
  storedSize: (value) => sql`octet_length(${value})`,
  storedSizeIsExact: true,
  previewLimit: MEGABYTE,
  holdsAny: (value, fragments) =>
    anyOf(
      sql`typeof(${value}) = 'real'`,
      ...fragments.map((fragment) => sql`cast(${value} as text) like ${likePattern(fragment)} escape '!'`),
    ),
};

/** LIKE folds only ASCII, so each letter becomes a class of its cases. */
function globPattern(fragment: string): string {
  const letters = [...fragment].map((letter) => {
    const cases = [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])];
    const single = cases.filter((form) => [...form].length === 1);
    return single.length > 1 || "*?[".includes(letter) ? `[${single.join("")}]` : letter;
  });
  return `*${letters.join("")}*`;
}

const listed = (names: string[]) => sql`(select value as name from json_each(${JSON.stringify(names)}))`;

export const sqliteDialect: Dialect = {
  engine: "sqlite",
  values: { json: codec, bytes: { ...codec, isPickle: (value) => sql`substr(${value}, 1, 1) = x'80'` } },
  lateral: false,
  orderedJoin: sql`cross join`,
  columnsOf: (tables) => sql`
    select tables.name, columns.name, columns.type
    from sqlite_schema tables, pragma_table_info(tables.name) columns
    where ${inArray(sql`tables.name`, tables)}`,
  serverVersion: sql`sqlite_version()`,
  estimatedRows: (table) =>
    sql`((select max(rowid) from ${sql.identifier(table)}) - (select min(rowid) from ${sql.identifier(table)}) + 1)`,
  nameHas: (name, fragment) => sql`${name} glob ${globPattern(fragment)}`,
  listed,
  distinct: skipScan(listed),
  atKey: equalTo,
  chunkStarts: oneChunk,
};
