/** One DAG's runs by the time they were due, which a backfill makes differ from the order they were made in. */

import { eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { XcomFilter } from "@/lib/airflow/filter";
import type { Due } from "@/lib/source";
import { allOf, integer, num, time, timeParameter } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { runsHolding } from "./holders";

const MAX_BATCH = 2048;
const HOLDER_ROWS = 4000;
/** How far to follow Airflow 3's index on dates, which goes through every DAG's runs. */
const NEARBY_RUNS = 3000;

const lastFirst = (due: SQLWrapper) => sql`${due} desc, ${dagRun.id} desc`;

/** On Airflow 3 the coalesce keeps planners off that index. Airflow 2 indexes its dates under the DAG id. */
export const lastDueFirst = ({ layout: { name, run } }: Db) =>
  lastFirst(name === "2.x" ? run.runAfter : sql`coalesce(${run.runAfter}, ${run.runAfter})`);

/** The time is compared by itself too, which an index can answer. */
function comparedByDue(db: Db, { runNumber, runAfter }: Due, byTime: SQL, byBoth: SQL): SQL {
  const [due, time] = [db.layout.run.runAfter, timeParameter(runAfter)];
  return sql`${due} ${byTime} ${time} and (${due}, ${dagRun.id}) ${byBoth} (${time}, ${integer(runNumber)})`;
}
export const dueBefore = (db: Db, due: Due) => comparedByDue(db, due, sql`<=`, sql`<`);
export const dueFrom = (db: Db, due: Due) => comparedByDue(db, due, sql`>=`, sql`>=`);

/** A DAG with very many runs has enough among the nearby ones. Any other is cheap to sort whole. */
export async function lastDue(db: Db, ofDag: SQL, before: Due | undefined, limit: number): Promise<Due[]> {
  const { runAfter } = db.layout.run;
  const inTime = allOf(before && dueBefore(db, before));
  const among = (runs: SQLWrapper) =>
    db.select(
      { runNumber: num(dagRun.id), runAfter: time(runAfter) },
      sql`from ${runs} where ${allOf(ofDag, inTime)} order by ${lastDueFirst(db)} limit ${integer(limit)}`,
    );
  if (db.layout.name === "2.x" || limit > NEARBY_RUNS) return among(dagRun);
  const nearby = await among(sql`(select id, dag_id, state, run_after from ${dagRun} where ${inTime}
    order by ${lastFirst(runAfter)} limit ${integer(NEARBY_RUNS)}) dag_run`);
  return nearby.length === limit ? nearby : among(dagRun);
}

/** In growing batches. */
export async function* runsByDue(
  db: Db,
  dagId: string,
  filter: XcomFilter,
  from: Due | undefined,
  firstBatch: number,
) {
  let edge = from;
  let holders: Set<number> | undefined;
  for (let size = firstBatch; ; size *= 16) {
    const runs = await lastDue(db, eq(dagRun.dagId, dagId), edge, size);
    const worthwhile = runs.filter(({ runNumber }) => holders?.has(runNumber) ?? true);
    while (worthwhile.length > 0) yield worthwhile.splice(0, MAX_BATCH);
    if (runs.length < size) return;
    edge = runs.at(-1);
    // The first runs did not fill the page, so the key may be rare.
    const found =
      size === firstBatch ? await runsHolding(db, filter, { rows: HOLDER_ROWS, fullScan: false }) : undefined;
    if (found?.length === 0) return;
    if (found) holders = new Set(found);
  }
}
