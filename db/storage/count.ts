import pLimit from "p-limit";
import { NO_FILTER } from "@/lib/airflow/filter";
import type { CountStep } from "@/lib/airflow/storage";
import type { Db, Reader } from "../read";
import { runIdRange } from "../runs/facts";
import { walkRuns } from "../xcoms/walk-runs";
import { storageFacts } from "./facts";
import { Tally } from "./tally";
import { largestInRuns, usageInRuns } from "./usage";

const SLICE = { first: 16, most: 4096, aimMs: 250 };
/** However many people count at once, the database works on one slice. */
const slices = pLimit(1);

/** Counts every XCom, a slice of runs at a time, holding no connection in between. Ends with the report. */
export async function* countStorage(reader: Reader): AsyncGenerator<CountStep> {
  const { first, last } = await reader.read("all", runIdRange);
  const tally = new Tally();
  let [runs, size, beyond] = [0, SLICE.first, last + 1];

  const nextSlice = async (db: Db) => {
    const started = performance.now();
    const { value: batch } = await walkRuns(db, { filter: NO_FILTER, beyond, firstBatch: size }).next();
    const runPks: number[] = batch.runPks;
    const groups = runPks.length > 0 ? await usageInRuns(db, runPks, true) : [];
    const largest = await largestInRuns(db, runPks, groups, tally.threshold, true);
    return { runPks, groups, largest, tookMs: performance.now() - started };
  };
  for (;;) {
    const { runPks, groups, largest, tookMs } = await slices(() => reader.readSlowly("all", nextSlice));
    for (const group of groups) tally.add(group);
    tally.addLargest(largest);
    runs += runPks.length;
    if (runPks.length < size) break;
    beyond = runPks.at(-1) ?? first;
    size =
      tookMs < SLICE.aimMs ? Math.min(size * 2, SLICE.most) : Math.max(Math.floor(size * 0.75), SLICE.first);
    yield { progress: (last - beyond + 1) / (last - first + 1), rows: tally.total.rows };
  }
  const facts = await reader.read("all", storageFacts);
  yield {
    report: { ...tally.summary(), ...facts, estimated: false, counted: { runs, rows: tally.total.rows } },
  };
}
