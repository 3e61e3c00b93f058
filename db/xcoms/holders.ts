/** Asks Airflow's indexes where a rare task or key is. */
import { inArray, sql } from "drizzle-orm";
import { exactly, narrows, type XcomFilter } from "@/lib/airflow/filter";
import { allOf, commaList, integer, num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { xcomMatches } from "./conditions";
import { dagNames, keyNames, taskNames } from "./names";

const tasksOf = (db: Db, source: XcomSource, filter: XcomFilter) =>
  narrows(filter.task) ? taskNames(db, source, filter) : undefined;

/** The filter's DAGs that have ever had one of its tasks, at one look into an index for each DAG. */
export async function dagsWithTasks(db: Db, filter: XcomFilter): Promise<string[] | undefined> {
  const found = new Set<string>();
  for (const source of db.layout.xcomSources) {
    const tasks = await tasksOf(db, source, filter);
    if (!tasks) return undefined;
    const dagIds = tasks.length === 0 ? [] : await dagNames(db, filter.dag);
    if (!dagIds) return undefined;
    if (dagIds.length === 0) continue;
    const name = sql`names.name`;
    const hasTask = sql`(select 1 from ${source.taskId.table}
      where ${source.dagId} = ${name} and ${inArray(source.taskId, tasks)} limit 1) = 1`;
    const rows = await db.select(
      { name: text(name) },
      sql`from ${db.dialect.listed(dagIds)} names where ${hasTask}`,
    );
    for (const row of rows) found.add(row.name);
  }
  return [...found];
}

export interface Allowance {
  /** Give up at this many matches. */
  rows: number;
  /** Whether a source may be read whole where it has no index for the filter. */
  fullScan: boolean;
}

/** Every run that may hold a match, or nothing if they cannot be found within the allowance. */
export async function runsHolding(
  db: Db,
  filter: XcomFilter,
  allowance: Allowance,
): Promise<number[] | undefined> {
  const holders = new Set<number>();
  for (const source of db.layout.xcomSources) {
    const tasks = await tasksOf(db, source, filter);
    const keys =
      narrows(filter.key) && source.indexedLikeXcom ? await keyNames(db, source, filter.key) : undefined;
    if (!tasks && !keys && !(narrows(filter.key) && allowance.fullScan)) return undefined;
    const dagIds = narrows(filter.dag) ? await dagNames(db, filter.dag) : undefined;
    const condition = allOf(
      dagIds && inArray(source.dagId, dagIds),
      tasks && inArray(source.taskId, tasks),
      keys && inArray(source.key, keys),
      // Only names, so that the limit on matches also limits the rows read.
      xcomMatches(db, source, { ...filter, task: tasks ? exactly() : filter.task, map: [], pushed: {} }),
    );
    const found = await db.select(
      { runPk: num(sql`run_pk`), matches: num(sql`count(*)`) },
      sql`from (select ${source.runPk} as run_pk from ${commaList(source.tables)} where ${condition}
        limit ${integer(allowance.rows)}) found group by run_pk`,
    );
    if (found.reduce((sum, run) => sum + run.matches, 0) >= allowance.rows) return undefined;
    for (const run of found) holders.add(run.runPk);
  }
  return [...holders];
}
