import { narrows, type XcomFilter } from "@/lib/airflow/filter";
import { allOf } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { runMatches, xcomMatches } from "./conditions";
import { mayHold } from "./may-hold";
import type { Cursor } from "./position";
import { afterInRun, type FoundRow } from "./rows";
import { rowsInRuns } from "./rows-in-runs";
import { walkRuns } from "./walk-runs";

export interface Scan {
  filter: XcomFilter;
  /** Leaves out rows whose value cannot hold this text. */
  search?: string;
  from?: Cursor;
  limit: number;
  /** By `performance.now()`. The scan stops at the first batch that ends after it. */
  deadline: number;
  /** After this time, it stops as soon as it has any row. */
  deadlineWithRows?: number;
}

export interface Scanned {
  found: FoundRow[];
  /** Absent when no row is left. */
  resume?: Cursor;
}

export const cursorAfter = ({ position }: FoundRow, backward: boolean): Cursor => ({
  backward,
  runPk: position.runPk,
  row: position,
});

/** The next rows in the grid's own order. */
export async function scanRows(db: Db, scan: Scan): Promise<Scanned> {
  const { filter, search, from, limit, deadline, deadlineWithRows = deadline } = scan;
  const backward = from?.backward ?? false;
  const condition = (source: XcomSource) =>
    allOf(xcomMatches(db, source, filter), search !== undefined && mayHold(db, source, search));
  const found: FoundRow[] = [];
  const whenFull = (): Scanned | undefined => {
    const last = found[limit - 1];
    return last && { found, resume: cursorAfter(last, backward) };
  };

  const edge = from?.row;
  if (edge) {
    const rest = (source: XcomSource) =>
      allOf(runMatches(db, filter), condition(source), afterInRun(db, source, edge, backward));
    found.push(...(await rowsInRuns(db, { runPks: [edge.runPk], condition: rest, backward, limit })));
  }
  const full = whenFull();
  if (full) return full;

  const fewPerRun = search !== undefined || narrows(filter.task) || narrows(filter.key);
  const firstBatch = Math.min(Math.ceil(fewPerRun ? limit * 1.25 : limit / 4) + 1, 128);
  for await (const { runPks, last } of walkRuns(db, { filter, beyond: from?.runPk, backward, firstBatch })) {
    found.push(...(await rowsInRuns(db, { runPks, condition, backward, limit: limit - found.length })));
    const runPk = runPks.at(-1);
    const late = performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
    const stop =
      whenFull() ?? (late && !last && runPk !== undefined && { found, resume: { backward, runPk } });
    if (stop) return stop;
  }
  return { found };
}
