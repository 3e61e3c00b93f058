/** One DAG's runs by the time they were due, which a backfill makes differ from the order they were made in. */

import { eq, type SQL, sql } from "drizzle-orm";
import type { XcomFilter } from "@/lib/airflow/filter";
import type { Due } from "@/lib/source";
import { allOf, integer, num, time, timeParameter } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { runsHolding } from "./holders";

const MAX_BATCH = 2048;
const HOLDER_ROWS = 4000;

/** The coalesce keeps planners off the index on dates, which they would follow through every other DAG's runs. */
const due = ({ layout }: Db) => sql`coalesce(${layout.run.runAfter}, ${layout.run.runAfter})`;

export const lastDueFirst = (db: Db) => sql`${due(db)} desc, ${dagRun.id} desc`;

export const dueBefore = (db: Db, { runNumber, runAfter }: Due): SQL =>
  sql`(${db.layout.run.runAfter}, ${dagRun.id}) < (${timeParameter(runAfter)}, ${integer(runNumber)})`;

/** In growing batches. Airflow has no index for this order, so each listing sorts the DAG's runs, and they are few. */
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
    const runs = await db.select(
      { runNumber: num(dagRun.id), runAfter: time(db.layout.run.runAfter) },
      sql`from ${dagRun} where ${allOf(eq(dagRun.dagId, dagId), edge && dueBefore(db, edge))}
        order by ${lastDueFirst(db)} limit ${integer(size)}`,
    );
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
