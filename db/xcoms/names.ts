/** The DAG ids, task ids and keys that exist, read by hopping through Airflow's indexes. */
import { type SQL, sql } from "drizzle-orm";
import type { NameFilter } from "@/lib/grid/filter";
import { allOf, integer, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { nameMatches } from "./conditions";

/** More than this would not fit in a statement's parameters. */
const MAX_NAMES = 20_000;

/** Resolves to nothing when too many match for a list of them to help. */
async function namesIn(db: Db, distinct: SQL, filter: NameFilter): Promise<string[] | undefined> {
  if (filter.is.length > 0 && filter.has.length === 0)
    return filter.is.filter((name) => !filter.not.includes(name));
  const name = sql`names.name`;
  const rows = await db.select(
    { name: text(name) },
    sql`from ${distinct} names where ${allOf(nameMatches(db, name, filter))} limit ${integer(MAX_NAMES + 1)}`,
  );
  return rows.length > MAX_NAMES ? undefined : rows.map((row) => row.name);
}

export const dagNames = (db: Db, filter: NameFilter) =>
  namesIn(db, db.dialect.distinct(dagRun.dagId), filter);

export const taskNames = (db: Db, source: XcomSource, dagIds: string[], filter: NameFilter) =>
  namesIn(db, db.dialect.distinct(source.taskId, { column: source.dagId, values: dagIds }), filter);

export const keyNames = (db: Db, source: XcomSource, filter: NameFilter) =>
  namesIn(db, db.dialect.distinct(source.key), filter);
