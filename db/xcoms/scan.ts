import { eq } from "drizzle-orm";
import { narrows } from "@/lib/airflow/filter";
import type { Found, Place, Scan, Scanned } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { allOf, anyOf } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { runMatches, xcomMatches } from "./conditions";
import { mayHold } from "./may-hold";
import type { Edge } from "./position";
import { edgeAt, toPlace } from "./position";
import { afterInRun } from "./rows";
import type { RunSlice } from "./rows-in-runs";
import { rowsInRuns } from "./rows-in-runs";
import { runsByDue } from "./runs-by-due";
import { walkRuns } from "./walk-runs";

interface Batch {
  runPks: number[];
  /** Past its last run. Absent for the last batch. */
  end?: Edge;
}

async function* batchesOf(
  db: Db,
  { filter, search, mentions, byDueOf, from, limit }: Scan,
  start?: Edge,
): AsyncGenerator<Batch> {
  if (byDueOf !== undefined) {
    if (start && !start.runAfter) throw badCursor();
    const before = start?.runAfter ? { runNumber: start.runPk, runAfter: start.runAfter } : undefined;
    for await (const runs of runsByDue(db, byDueOf, filter, before, Math.max(16, Math.ceil(limit * 1.25)))) {
      const last = runs.at(-1);
      yield {
        runPks: runs.map((run) => run.runNumber),
        end: last && { runPk: last.runNumber, runAfter: last.runAfter },
      };
    }
    return;
  }
  const fewPerRun = search !== undefined || !!mentions?.length || narrows(filter.task) || narrows(filter.key);
  const firstBatch = Math.min(Math.ceil(fewPerRun ? limit * 1.25 : limit / 4) + 1, 128);
  for await (const { runPks, last } of walkRuns(db, {
    filter,
    beyond: start?.runPk,
    backward: from?.backward,
    firstBatch,
  })) {
    const runPk = runPks.at(-1);
    yield { runPks, end: last || runPk === undefined ? undefined : { runPk } };
  }
}

export async function scanRows(db: Db, scan: Scan): Promise<Scanned> {
  const { filter, search, mentions = [], from, limit, deadline, deadlineWithRows = deadline } = scan;
  const [start, backward, byDue] = [
    from && edgeAt(from.place),
    from?.backward ?? false,
    scan.byDueOf !== undefined,
  ];
  const matches = (source: XcomSource) =>
    allOf(
      xcomMatches(db, source, filter),
      search !== undefined && mayHold(db, source, search),
      ...mentions.map((name) => anyOf(eq(source.key, name), mayHold(db, source, name))),
    );
  const found: Found[] = [];
  /** Resolves to where to go on, if that fills the page. */
  async function add(runPks: number[], condition: RunSlice["condition"]): Promise<Place | undefined> {
    for (const one of await rowsInRuns(db, {
      runPks,
      condition,
      backward,
      byDue,
      limit: limit - found.length,
    })) {
      if (byDue) one.place = toPlace({ runPk: one.runNumber, row: one.position, runAfter: one.runAfter });
      found.push(one);
    }
    return found[limit - 1]?.place;
  }

  const edge = start?.row;
  const rest =
    edge &&
    ((source: XcomSource) =>
      allOf(runMatches(db, filter), matches(source), afterInRun(db, source, edge, backward)));
  const full = rest && (await add([edge.runPk], rest));
  if (full) return { found, resume: full };
  for await (const { runPks, end } of batchesOf(db, scan, start)) {
    const full = await add(runPks, matches);
    const late = performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
    const resume = full ?? (late && end ? toPlace(end) : undefined);
    if (resume) return { found, resume };
  }
  return { found };
}
