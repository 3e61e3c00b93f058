import { eq, sql } from "drizzle-orm";
import type { StorageReport, Usage } from "@/lib/airflow/storage";
import { addUsage, noUsage } from "@/lib/airflow/usage";
import { integer, integerList, num, text } from "../fields";
import type { Db, Reader } from "../read";
import { runIdRange } from "../runs/facts";
import { dagRun } from "../schema/airflow";
import { estimatedXcoms } from "../xcoms/count";
import { countStorage } from "./count";
import { storageFacts } from "./facts";
import { bytesRange } from "./range";
import { spreadOver } from "./sample";
import { Tally } from "./tally";
import { largestInRuns, type SizedGroup, usageInRuns } from "./usage";

const EXACT_UP_TO = 20_000;
/** Statistics can be missing or stale, so a table that looked small gets only this long to be counted. */
const EXACT_BUDGET_MS = 3000;
/** Sampling also stops here, where runs hold few XComs or slow ones. */
const SAMPLE = { idsPerRow: 2, ms: 2000 };
const BATCH = { first: 16, most: 2048 };
/** A DAG with this share of the sample, but from only a few runs, is scaled by its own number of runs. */
const OUTLIER = { share: 0.05, runs: 10 };

interface Sample {
  runs: { pk: number; dagId: string }[];
  groups: SizedGroup[];
  rows: number;
  /** How many run ids each one that was tried stands for. */
  weight: number;
}

async function sampleRuns(db: Db, wanted: number): Promise<Sample> {
  const deadline = performance.now() + SAMPLE.ms;
  const { first, last } = await runIdRange(db);
  const ids = spreadOver(first, last, Math.min(wanted * SAMPLE.idsPerRow, last - first + 1));
  const sample: Sample = { runs: [], groups: [], rows: 0, weight: 1 };
  for (let tried = 0, size = BATCH.first; tried < ids.length;) {
    const batch = ids.slice(tried, tried + size);
    const runs = await db.select(
      { pk: num(dagRun.id), dagId: text(dagRun.dagId) },
      sql`from ${dagRun} where ${dagRun.id} in (${integerList(batch)})`,
    );
    const groups = await usageInRuns(db, batch, false);
    tried += batch.length;
    sample.runs.push(...runs);
    sample.groups = sample.groups.concat(groups);
    sample.rows += groups.reduce((sum, group) => sum + (group.day === null ? group.rows : 0), 0);
    sample.weight = (last - first + 1) / tried;
    if (sample.rows >= wanted || performance.now() > deadline) break;
    const stillNeeded = Math.ceil((wanted / Math.max(sample.rows, 1) - 1) * tried);
    size = Math.min(size * 8, BATCH.most, stillNeeded + 1);
  }
  return sample;
}

/** Without this, one backfill of 100,000 mapped tasks that fell into the sample would count a thousand times. */
async function outlierWeights(db: Db, { runs, groups, weight }: Sample): Promise<Map<string, number>> {
  const [dags, total] = [new Map<string, Usage>(), noUsage()];
  for (const group of groups) {
    if (group.day !== null) continue;
    dags.set(group.dagId, addUsage(dags.get(group.dagId) ?? noUsage(), group));
    addUsage(total, group);
  }
  const weights = new Map<string, number>();
  for (const [dagId, { rows, bytes }] of dags) {
    if (rows < total.rows * OUTLIER.share && bytes < total.bytes * OUTLIER.share) continue;
    const sampled = runs.filter((run) => run.dagId === dagId).length;
    if (sampled === 0 || sampled > OUTLIER.runs) continue;
    const most = integer(Math.ceil(sampled * weight * 10));
    const [own] = await db.select(
      { runs: num(sql`count(*)`) },
      sql`from (select 1 as one from ${dagRun} where ${eq(dagRun.dagId, dagId)} limit ${most}) own`,
    );
    weights.set(dagId, (own?.runs ?? sampled) / sampled);
  }
  return weights;
}

async function fromSample(db: Db, wanted: number): Promise<StorageReport> {
  const sample = await sampleRuns(db, wanted);
  const { runs, groups, rows, weight } = sample;
  const weights = await outlierWeights(db, sample);
  const tally = new Tally();
  const sampled = groups.map((group) => ({ group, weight: weights.get(group.dagId) ?? weight }));
  for (const { group, weight } of sampled) tally.add(group, weight);
  const runPks = runs.map((run) => run.pk);
  tally.addLargest(await largestInRuns(db, runPks, groups, tally.threshold, false));
  return {
    ...tally.summary(),
    ...(await storageFacts(db)),
    estimated: true,
    bytesRange: await bytesRange(db, tally.total.bytes, sampled),
    counted: { runs: runs.length, rows },
  };
}

/** What fills the table: exact while it is small, else scaled up from a sample of runs. */
export async function estimateStorage(reader: Reader, sampleRows: number): Promise<StorageReport> {
  if ((await reader.read("all", estimatedXcoms)) <= EXACT_UP_TO) {
    const deadline = performance.now() + EXACT_BUDGET_MS;
    for await (const step of countStorage(reader)) {
      if ("report" in step) return step.report;
      if (step.rows > 2 * EXACT_UP_TO || performance.now() > deadline) break;
    }
  }
  return reader.read("all", (db) => fromSample(db, sampleRows));
}
