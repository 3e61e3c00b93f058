import { narrows } from "@/lib/airflow/filter";
import type { Found, Place, Scan, Scanned } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { allOf } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { runMatches, xcomMatches } from "./conditions";
import { estimatedXcoms } from "./count";
import { mayMatch, SMALL_VALUE_BYTES, seeksValues } from "./may-hold";
import type { Edge } from "./position";
import { edgeAt, toPlace } from "./position";
import type { FoundRow } from "./rows";
import { afterInRun } from "./rows";
import { rowsInRuns } from "./rows-in-runs";
import { runsByDue } from "./runs-by-due";
import { walkRuns } from "./walk-runs";

/** A statement tests any number of small values, but only this many larger ones. */
const SIEVED_ROWS = 256;
const STEP = { firstRuns: 16, quickMs: 50, slowMs: 200 };
/** Past this many runs, a key that has no index is looked for by reading a table, which takes long from this size on. */
const LONG_READ = { afterRuns: 250, xcoms: 200_000 };

interface Batch {
  /** The end of each of its runs. */
  runs: Edge[];
  last?: boolean;
}

async function* batchesOf(db: Db, scan: Scan, start?: Edge, among?: number[]): AsyncGenerator<Batch> {
  const { filter, byDueOf, from, limit } = scan;
  if (byDueOf !== undefined) {
    if (start && !start.runAfter) throw badCursor();
    const before = start?.runAfter ? { runNumber: start.runPk, runAfter: start.runAfter } : undefined;
    for await (const runs of runsByDue(db, byDueOf, filter, before, Math.max(16, Math.ceil(limit * 1.25))))
      yield { runs: runs.map(({ runNumber, runAfter }) => ({ runPk: runNumber, runAfter })) };
    return;
  }
  const fewPerRun = seeksValues(scan) || narrows(filter.task) || narrows(filter.key);
  const firstBatch = Math.min(Math.ceil(fewPerRun ? limit * 1.25 : limit / 4) + 1, 128);
  const walk = { filter, beyond: start?.runPk, backward: from?.backward, firstBatch, among };
  for await (const { runPks, last } of walkRuns(db, walk))
    yield { runs: runPks.map((runPk) => ({ runPk })), last };
}

async function needsLongRead(db: Db, { filter }: Scan): Promise<boolean> {
  const lacksIndex = db.layout.xcomSources.some((source) => !source.indexedLikeXcom);
  const isKeyOnly = narrows(filter.key) && ![filter.dag, filter.run, filter.task].some(narrows);
  return lacksIndex && isKeyOnly && (await estimatedXcoms(db)) > LONG_READ.xcoms;
}

/** Reads some runs, or the rest of one, as far as one statement may. */
async function readStep(db: Db, scan: Scan, runs: Edge[], wanted: number) {
  const { filter, from, byDueOf } = scan;
  const [backward, after, seeks] = [from?.backward ?? false, runs[0]?.row, seeksValues(scan)];
  const limit = seeks ? Math.max(wanted, SIEVED_ROWS) : wanted;
  const rows = await rowsInRuns(db, {
    runPks: runs.map(({ runPk }) => runPk),
    condition: (source) =>
      allOf(
        xcomMatches(db, source, filter),
        after && allOf(runMatches(db, filter), afterInRun(db, source, after, backward)),
        seeks && mayMatch(db, source, scan, SMALL_VALUE_BYTES),
      ),
    sieve: seeks ? (source: XcomSource) => mayMatch(db, source, scan, db.values.previewLimit) : undefined,
    backward,
    byDue: byDueOf !== undefined,
    limit,
  });
  const edgeOf = ({ runNumber, position, runAfter }: FoundRow): Edge => ({
    runPk: runNumber,
    row: position,
    runAfter: byDueOf === undefined ? undefined : runAfter,
  });
  const last = rows[limit - 1];
  return {
    found: rows.flatMap((row) => (row.isRuledOut ? [] : { ...row, place: toPlace(edgeOf(row)) })),
    /** Absent if it got to the end of the runs. */
    cut: last && edgeOf(last),
  };
}

/** `among` holds every run with a match. */
export async function scanRows(db: Db, scan: Scan, among?: number[]): Promise<Scanned> {
  const { from, limit, deadline, deadlineWithRows = deadline } = scan;
  const start = from && edgeAt(from.place);
  const found: Found[] = [];
  let runsPerStep = seeksValues(scan) ? STEP.firstRuns : Infinity;
  let walked = 0;

  /** Resolves to where to go on, if the page is full or its time is up. */
  async function read({ runs, last }: Batch): Promise<Place | undefined> {
    while (runs.length > 0) {
      const [part, started] = [runs.slice(0, runs[0]?.row ? 1 : runsPerStep), performance.now()];
      const { cut, ...step } = await readStep(db, scan, part, limit - found.length);
      found.push(...step.found.slice(0, limit - found.length));
      if (found.length === limit) return found.at(-1)?.place;

      const passed = cut ? part.findIndex(({ runPk }) => runPk === cut.runPk) + 1 : part.length;
      runs = [...(cut ? [cut] : []), ...runs.slice(passed)];
      const now = performance.now();
      if (now - started > STEP.slowMs || (cut && part.length > 1)) runsPerStep = Math.ceil(passed / 2);
      else if (now - started < STEP.quickMs && part.length === runsPerStep) runsPerStep *= 4;
      const edge = cut ?? { ...(part.at(-1) as Edge), row: undefined };
      const isLate = now > (found.length > 0 ? deadlineWithRows : deadline);
      if (isLate && !(last && runs.length === 0)) return toPlace(edge);
    }
    return undefined;
  }

  const inFirstRun = start?.row && (await read({ runs: [{ ...start, swept: undefined }] }));
  if (inFirstRun) return { found, resume: inFirstRun };
  for await (const batch of batchesOf(db, scan, start, among)) {
    const resume = await read(batch);
    if (resume) return { found, resume };
    const end = batch.runs.at(-1);
    walked += batch.runs.length;
    if (
      scan.promptly &&
      end &&
      !batch.last &&
      walked > LONG_READ.afterRuns &&
      (await needsLongRead(db, scan))
    )
      return { found, resume: toPlace(end) };
  }
  return { found };
}
