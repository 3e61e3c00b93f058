import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Comparison, FieldName } from "@/lib/conditions/parse";
import type { Engine } from "@/lib/engine";
import { allOf, commaList } from "../fields";

/** How a column holds values: Airflow 2 as bytes, Airflow 3 as JSON. */
export type Storage = "bytes" | "json";

export interface ValueCodec {
  /** The serialized value: JSON text in UTF-8, or a pickle. */
  bytes(value: SQLWrapper): SQL;
  /** Its size as stored, without reading the value where the engine allows. */
  storedSize(value: SQLWrapper): SQL;
  /** Whether that equals the serialized size. */
  storedSizeIsExact: boolean;
  /** The stored size above which a page of rows leaves the value unread. */
  previewLimit: number;
  /** Absent where no value is one. */
  isPickle?(value: SQLWrapper): SQL;
  /** Whether the stored text holds one of the fragments. ASCII letters match in any case. */
  holdsAny(value: SQLWrapper, fragments: string[]): SQL;
  /** Whether the part at these steps passes a comparison; NULL or absent where the engine cannot tell. */
  meets?(value: SQLWrapper, steps: FieldName["steps"], comparison: Comparison): SQL | undefined;
  /** False for a value that has no such field and is no envelope. Absent where only its text can tell. */
  mayHaveField?(value: SQLWrapper, name: string): SQL;
  /** How `bytes` starts, where that is much quicker than all of it; else NULL. */
  start?(value: SQLWrapper): SQL;
}

/** The column that leads an index, and the values of it to look under. */
export interface Under {
  column: PgColumn;
  values: string[];
}

/** The few expressions that differ between engines. */
export interface Dialect {
  engine: Engine;
  values: Record<Storage, ValueCodec>;
  /** Whether a subquery in FROM may read the row before it. */
  lateral: boolean;
  /** A join that keeps the tables in the order written, where the engine can be told. */
  orderedJoin: SQL;
  /** A WHERE clause for the row that has these values in the columns of a unique index. */
  atKey(columns: PgColumn[], values: SQL): SQL;
  /** Rows of `(table, column, type)` for these tables. */
  columnsOf(tables: string[]): SQL;
  serverVersion: SQL;
  /** A row count from the engine's statistics. */
  estimatedRows(table: string): SQL;
  /** Whether a name holds the fragment, in any case. */
  nameHas(name: SQLWrapper, fragment: string): SQL;
  /** Rows of `name`: each value of an indexed column, optionally under the values of the column before it. */
  distinct(column: PgColumn, under?: Under): SQL;
  /** Rows of `name`: these. */
  listed(names: string[]): SQL;
  /** Rows of `start`: the byte positions from `first` that one statement can cut from a value it has read. */
  chunkStarts(first: SQL, length: SQL, step: SQL): SQL;
}

export const MEGABYTE = 1024 * 1024;

export function likePattern(fragment: string): string {
  return `%${fragment.replace(/[!%_]/g, "!$&")}%`;
}

export const equalTo: Dialect["atKey"] = (columns, values) =>
  sql`where (${commaList(columns)}) = (${values})`;

export const oneChunk: Dialect["chunkStarts"] = (first) => sql`(select ${first} as start)`;

/** Hops from one value to the next in the index, so the cost follows the names and not the rows. */
export function skipScan(listed: Dialect["listed"]): Dialect["distinct"] {
  return (column, under) => {
    const next = (after?: SQL) =>
      sql`(select min(${column}) from ${column.table}
        where ${allOf(under && sql`${under.column} = hop.parent`, after && sql`${column} > ${after}`)})`;
    return sql`(with recursive hop(parent, name) as (
        select hop.parent, ${next()} from (select name as parent from ${listed(under?.values ?? [""])} parents) hop
        union all
        select hop.parent, ${next(sql`hop.name`)} from hop where hop.name is not null
      ) select distinct name from hop where name is not null)`;
  };
}
