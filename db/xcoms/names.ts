/** The DAG ids, task ids and keys that exist, read by hopping through Airflow's indexes. */

import { getTableName, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { NameFilter, XcomFilter } from "@/lib/airflow/filter";
import { rememberedFor } from "@/lib/remembered";
import type { Under } from "../dialects/dialect";
import { allOf, integer, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { nameMatches } from "./conditions";

/** More than this would not fit in a statement's parameters. */
const MAX_NAMES = 20_000;

/** Resolves to nothing when too many match for a list of them to help. */
async function namesIn(
  db: Db,
  column: PgColumn,
  { is, has, not }: NameFilter,
  under?: () => Promise<Under | undefined>,
): Promise<string[] | undefined> {
  if (is.length > 0 && has.length === 0) return is.filter((name) => !not.includes(name));
  const parents = await under?.();
  if (under && !parents) return undefined;
  const name = sql`names.name`;
  const list = async () => {
    const rows = await db.select(
      { name: text(name) },
      sql`from ${db.dialect.distinct(column, parents)} names
        where ${allOf(nameMatches(db, name, { is, has, not: [] }))} limit ${integer(MAX_NAMES + 1)}`,
    );
    return rows.map((row) => row.name);
  };
  // A search for suggestions asks again with each name that it excludes.
  const names = await rememberedFor(
    db,
    [getTableName(column.table), column.name, is, has, parents?.values],
    list,
  );
  return names.length > MAX_NAMES ? undefined : names.filter((name) => !not.includes(name));
}

export const dagNames = (db: Db, filter: NameFilter) => namesIn(db, dagRun.dagId, filter);

export const taskNames = (db: Db, source: XcomSource, { dag, task }: XcomFilter) =>
  namesIn(db, source.taskId, task, async () => {
    const values = await dagNames(db, dag);
    return values && { column: source.dagId, values };
  });

export const keyNames = (db: Db, source: XcomSource, filter: NameFilter) => namesIn(db, source.key, filter);
