/**
 * Airflow has no index on time, so every listing goes through runs, newest first, in growing batches.
 * That is quick while matches are common. For rare ones an index names the few runs worth visiting,
 * but only Airflow's data can tell which case holds, so the two take turns with a growing allowance.
 */
import { inArray, type SQL, sql } from "drizzle-orm";
import { exactly, isBounded, narrows, type XcomFilter } from "@/lib/grid/filter";
import { allOf, commaList, integer, integerList, num } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { runMatches, xcomMatches } from "./conditions";
import { dagNames, keyNames, taskNames } from "./names";

const MAX_BATCH = 2048;
/** Batches grow only while they are quick, which keeps runs full of large values inside the time limit. */
const QUICK_BATCH_MS = 100;
/** How far to read `dag_run` in order before asking its other indexes. */
const NEARBY_RUNS = 3000;
/** Reading a run costs about as much as this many rows from an index. */
const ROWS_PER_RUN = 16;
/** Runs to read before a look-up that has no index and must read the whole table. */
const RUNS_BEFORE_FULL_SCAN = 2000;

export interface Walk {
  filter: XcomFilter;
  /** Start beyond this run; from the newest if absent. */
  beyond?: number;
  /** From older runs to newer. */
  backward?: boolean;
  firstBatch: number;
  /** Never read a whole table to find the runs, for a caller that would rather stop early. */
  hurried?: boolean;
}

export interface RunBatch {
  runPks: number[];
  last: boolean;
}

function lazy<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => {
    loaded ??= load();
    return loaded;
  };
}

export async function* walkRuns(db: Db, walk: Walk): AsyncGenerator<RunBatch> {
  const { filter, backward = false } = walk;
  const dagIds = lazy(() => dagNames(db, filter.dag));
  const lookUps = lazy(() =>
    Promise.all(db.layout.xcomSources.map((source) => indexLookUp(db, source, filter, dagIds))),
  );
  const picksRuns = narrows(filter.dag) || narrows(filter.run) || isBounded(filter.logical);
  let edge = walk.beyond;
  let size = walk.firstBatch;
  let walked = 0;

  const runs = async (condition: SQL | false, order: SQL, limit: number) => {
    const beyond = edge !== undefined && sql`${dagRun.id} ${backward ? sql`>` : sql`<`} ${integer(edge)}`;
    const rows = await db.select(
      { id: num(dagRun.id) },
      sql`from ${dagRun} where ${allOf(runMatches(db, filter), beyond, condition)}
        order by ${order} ${backward ? sql`asc` : sql`desc`} limit ${integer(limit)}`,
    );
    return rows.map((row) => row.id);
  };
  // Adding 0 keeps planners off the primary key, which they would follow to the oldest run for a dormant DAG.
  const unindexedOrder = sql`${dagRun.id} + 0`;

  const nextRuns = async () => {
    if (!picksRuns) return runs(false, sql`${dagRun.id}`, size);
    if (filter.run.is.length === 0 || filter.run.has.length > 0) {
      const origin = edge === undefined ? sql`(select max(id) from ${dagRun})` : integer(edge);
      const reach = integer(Math.max(NEARBY_RUNS, size * 2));
      const near = backward
        ? sql`${dagRun.id} <= ${origin} + ${reach}`
        : sql`${dagRun.id} >= ${origin} - ${reach}`;
      const nearby = await runs(near, sql`${dagRun.id}`, size);
      if (nearby.length === size) return nearby;
    }
    // Run ids and logical dates are indexed only under a DAG id.
    const ids = await dagIds();
    return runs(ids !== undefined && inArray(dagRun.dagId, ids), unindexedOrder, size);
  };

  for (;;) {
    const runPks = await nextRuns();
    const handedOver = performance.now();
    yield { runPks, last: runPks.length < size };
    if (runPks.length < size) return;
    edge = runPks.at(-1);
    walked += size;
    if (performance.now() - handedOver < QUICK_BATCH_MS) size = Math.min(size * 4, MAX_BATCH);

    const holders = await runsHolding(db, await lookUps(), walked, walk.hurried);
    if (!holders) continue;
    const rest =
      holders.length === 0
        ? []
        : await runs(sql`${dagRun.id} in (${integerList(holders)})`, unindexedOrder, holders.length);
    do yield { runPks: rest.splice(0, size), last: rest.length === 0 };
    while (rest.length > 0);
    return;
  }
}

interface LookUp {
  source: XcomSource;
  condition: SQL;
  indexed: boolean;
}

/** A condition on the source that holds wherever the filter does, with its names spelled out for the indexes. */
async function indexLookUp(
  db: Db,
  source: XcomSource,
  filter: XcomFilter,
  loadDagIds: () => Promise<string[] | undefined>,
): Promise<LookUp | undefined> {
  const byKey = narrows(filter.key) && source.indexedLikeXcom;
  const dagIds = narrows(filter.task) || narrows(filter.dag) ? await loadDagIds() : undefined;
  const tasks = narrows(filter.task) && dagIds ? await taskNames(db, source, dagIds, filter.task) : undefined;
  const keys = byKey ? await keyNames(db, source, filter.key) : undefined;
  const indexed = tasks !== undefined || keys !== undefined;
  if (!indexed && !narrows(filter.key)) return undefined;
  const condition = allOf(
    dagIds && inArray(source.dagId, dagIds),
    tasks && inArray(source.taskId, tasks),
    keys && inArray(source.key, keys),
    // Only names, so that the limit on matches also limits the rows read.
    xcomMatches(db, source, { ...filter, task: tasks ? exactly() : filter.task, map: [], pushed: {} }),
  );
  return { source, condition, indexed };
}

/** Every run that may hold a match, if finding them costs about as much as the walk has so far. */
async function runsHolding(
  db: Db,
  lookUps: (LookUp | undefined)[],
  walked: number,
  hurried = false,
): Promise<number[] | undefined> {
  const allowance = Math.min(walked * ROWS_PER_RUN, 200_000);
  const holders = new Set<number>();
  for (const lookUp of lookUps) {
    if (!lookUp || (!lookUp.indexed && (hurried || walked < RUNS_BEFORE_FULL_SCAN))) return undefined;
    const { source, condition } = lookUp;
    const found = await db.select(
      { runPk: num(sql`run_pk`), matches: num(sql`count(*)`) },
      sql`from (select ${source.runPk} as run_pk from ${commaList(source.tables)} where ${condition}
        limit ${integer(allowance)}) found group by run_pk`,
    );
    if (found.reduce((sum, run) => sum + run.matches, 0) >= allowance) return undefined;
    for (const run of found) holders.add(run.runPk);
  }
  return [...holders];
}
