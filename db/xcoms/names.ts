/** The DAG ids, task ids and keys that exist, read by hopping through Airflow's indexes. */
import { getTableName, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { NameFilter } from "@/lib/airflow/filter";
import type { Under } from "../dialects/dialect";
import { allOf, integer, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { nameMatches } from "./conditions";

/** More than this would not fit in a statement's parameters. */
const MAX_NAMES = 20_000;

/** For one session only: a search for suggestions asks again with each name that it excludes. */
const listed = new WeakMap<Db, Map<string, Promise<string[]>>>();

/** Resolves to nothing when too many match for a list of them to help. */
async function namesIn(
  db: Db,
  column: PgColumn,
  filter: NameFilter,
  under?: Under,
): Promise<string[] | undefined> {
  const { is, has, not } = filter;
  const list = async () => {
    if (is.length > 0 && has.length === 0) return is;
    const name = sql`names.name`;
    const rows = await db.select(
      { name: text(name) },
      sql`from ${db.dialect.distinct(column, under)} names
        where ${allOf(nameMatches(db, name, { is, has, not: [] }))} limit ${integer(MAX_NAMES + 1)}`,
    );
    return rows.map((row) => row.name);
  };
  const lists = listed.get(db) ?? new Map<string, Promise<string[]>>();
  const asked = JSON.stringify([getTableName(column.table), column.name, is, has, under?.values]);
  const pending = lists.get(asked) ?? list();
  listed.set(db, lists.set(asked, pending));
  const names = await pending;
  return names.length > MAX_NAMES ? undefined : names.filter((name) => !not.includes(name));
}

export const dagNames = (db: Db, filter: NameFilter) => namesIn(db, dagRun.dagId, filter);

export const taskNames = (db: Db, source: XcomSource, dagIds: string[], filter: NameFilter) =>
  namesIn(db, source.taskId, filter, { column: source.dagId, values: dagIds });

export const keyNames = (db: Db, source: XcomSource, filter: NameFilter) => namesIn(db, source.key, filter);
