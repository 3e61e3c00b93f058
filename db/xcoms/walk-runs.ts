/**
 * Airflow has no index on time, so every listing goes through runs, newest first, in growing batches.
 * That is quick while matches are common. For rare ones an index names the few runs worth visiting,
 * but only the data can tell which case holds, so the two take turns with a growing allowance.
 */
import { exactly, narrows } from "@/lib/airflow/filter";
import type { Db } from "../read";
import { dagsWithTasks, runsHolding } from "./holders";
import { nextRuns, type RunRange, runsAmong } from "./next-runs";

const MAX_BATCH = 2048;
/** Batches grow only while they are quick, which keeps runs full of large values inside the time limit. */
const QUICK_BATCH_MS = 100;
/** Reading a run costs about as much as this many rows from an index. */
const ROWS_PER_RUN = 16;
const INDEX_ROWS = { least: 4000, most: 200_000 };
/** Runs to read before a look-up that has no index and must read the whole table. */
const RUNS_BEFORE_FULL_SCAN = 1000;
/** With more DAGs than this, naming them narrows little. */
const MAX_DAGS_WITH_TASK = 500;

export interface Walk extends RunRange {
  firstBatch: number;
  /** Never read a whole table to find the runs, for a caller that would rather stop early. */
  hurried?: boolean;
  /** The only runs worth visiting, where they are known. */
  among?: number[];
}

export interface RunBatch {
  runPks: number[];
  last: boolean;
}

async function* walkAmong(db: Db, range: RunRange, runPks: number[], firstBatch: number) {
  const rest = await runsAmong(db, range, runPks);
  for (let count = firstBatch; ; count = Math.min(count * 4, MAX_BATCH)) {
    yield { runPks: rest.splice(0, count), last: rest.length === 0 };
    if (rest.length === 0) return;
  }
}

export async function* walkRuns(db: Db, walk: Walk): AsyncGenerator<RunBatch> {
  if (walk.among) return yield* walkAmong(db, walk, walk.among, walk.firstBatch);
  const range: RunRange = { ...walk };
  let size = walk.firstBatch;
  for (let walked = 0; ;) {
    const runPks = await nextRuns(db, range, size);
    const handedOver = performance.now();
    yield { runPks, last: runPks.length < size };
    if (runPks.length < size) return;
    const first = walked === 0;
    range.beyond = runPks.at(-1);
    walked += size;

    if (first && narrows(range.filter.task)) {
      const dagIds = await dagsWithTasks(db, range.filter);
      if (dagIds?.length === 0) return yield { runPks: [], last: true };
      if (dagIds && dagIds.length <= MAX_DAGS_WITH_TASK) {
        range.filter = { ...range.filter, dag: exactly(...dagIds) };
        continue;
      }
    }
    if (performance.now() - handedOver < QUICK_BATCH_MS) size = Math.min(size * 4, MAX_BATCH);

    // The task's index is of use only under DAG ids.
    const { filter } = range;
    const holders = await runsHolding(db, narrows(filter.dag) ? filter : { ...filter, task: exactly() }, {
      rows: Math.min(Math.max(walked * ROWS_PER_RUN, INDEX_ROWS.least), INDEX_ROWS.most),
      fullScan: !walk.hurried && walked >= RUNS_BEFORE_FULL_SCAN,
    });
    if (holders) return yield* walkAmong(db, range, holders, walk.firstBatch);
  }
}
