import { eq, inArray, type SQL, sql } from "drizzle-orm";
import { isBounded, narrows, type XcomFilter } from "@/lib/airflow/filter";
import { allOf, integer, integerList, num } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { runMatches } from "./conditions";
import { dagNames } from "./names";

/** How far to read `dag_run` in order before asking its other indexes. */
const NEARBY_RUNS = 3000;

const BY_KEY = sql`${dagRun.id}`;
/** Adding 0 keeps planners off the primary key, which they would follow to the oldest run for a dormant DAG. */
const BY_SORTING = sql`${dagRun.id} + 0`;

export interface RunRange {
  filter: XcomFilter;
  /** Only runs in this state, which is indexed under the DAG id. */
  state?: string;
  /** Start beyond this run; from the newest if absent. */
  beyond?: number;
  /** From older runs to newer. */
  backward?: boolean;
}

async function selectRuns(
  db: Db,
  { filter, state, beyond, backward }: RunRange,
  condition: SQL | false,
  order: SQL,
  limit: number,
) {
  const pastEdge = beyond !== undefined && sql`${dagRun.id} ${backward ? sql`>` : sql`<`} ${integer(beyond)}`;
  const rows = await db.select(
    { id: num(dagRun.id) },
    sql`from ${dagRun} where ${allOf(runMatches(db, filter), !!state && eq(dagRun.state, state), pastEdge, condition)}
      order by ${order} ${backward ? sql`asc` : sql`desc`} limit ${integer(limit)}`,
  );
  return rows.map((row) => row.id);
}

/** The ids of the next runs that pass the filter's DAG, run and logical date. */
export async function nextRuns(db: Db, range: RunRange, count: number): Promise<number[]> {
  const { filter, state, beyond, backward } = range;
  if (!state && !narrows(filter.dag) && !narrows(filter.run) && !isBounded(filter.logical))
    return selectRuns(db, range, false, BY_KEY, count);

  if (filter.run.is.length === 0 || filter.run.has.length > 0) {
    const origin = beyond === undefined ? sql`(select max(id) from ${dagRun})` : integer(beyond);
    const reach = integer(Math.max(NEARBY_RUNS, count * 2));
    const near = backward
      ? sql`${dagRun.id} <= ${origin} + ${reach}`
      : sql`${dagRun.id} >= ${origin} - ${reach}`;
    const nearby = await selectRuns(db, range, near, BY_KEY, count);
    if (nearby.length === count) return nearby;
  }
  // Run ids and logical dates are indexed only under a DAG id.
  const dagIds = await dagNames(db, filter.dag);
  return selectRuns(db, range, dagIds !== undefined && inArray(dagRun.dagId, dagIds), BY_SORTING, count);
}

/** Those of some runs that lie in the range, in its order. */
export async function runsAmong(db: Db, range: RunRange, runPks: number[]): Promise<number[]> {
  if (runPks.length === 0) return [];
  return selectRuns(db, range, sql`${dagRun.id} in (${integerList(runPks)})`, BY_SORTING, runPks.length);
}
