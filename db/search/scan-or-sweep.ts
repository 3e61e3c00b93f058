import { inspect } from "node:util";
import { LRUCache } from "lru-cache";
import { isBounded, narrows } from "@/lib/airflow/filter";
import { rememberedFor } from "@/lib/remembered";
import type { Place, Scan, Scanned } from "@/lib/source";
import type { Reader } from "../read";
import { reachedAt } from "../runs/list";
import { seeksValues } from "../xcoms/may-hold";
import { edgeAt, toPlace } from "../xcoms/position";
import { rowsOf } from "../xcoms/rows";
import { scanRows } from "../xcoms/scan";
import { Sweep } from "./sweep";

/** How long the runs that a sweep found serve the further pages of its search. */
const SWEEPS = { max: 50, ttl: 60_000 };
/** Past this share of the runs, walking the rest is as quick. */
const WALKED_FAR = 0.7;

function coversTable({ filter, from, byDueOf, ...sought }: Scan): boolean {
  const isNarrow = [filter.dag, filter.run, filter.task].some(narrows) || isBounded(filter.logical);
  return seeksValues(sought) && !isNarrow && !from?.backward && byDueOf === undefined;
}

/** Walks the runs. A search that finds too little that way goes on with a sweep, and visits only the runs it names. */
export async function scanOrSweep(reader: Reader, scan: Scan): Promise<Scanned> {
  const walk = (among?: number[]) =>
    reader.readListing(
      (db) => scanRows(db, scan, among),
      ({ found }) => rowsOf(found),
    );
  if (!coversTable(scan) || !(await reader.seesEverything())) return walk();

  const sweeps = rememberedFor(reader.database, "sweeps", () => new LRUCache<string, Sweep>(SWEEPS));
  const name = inspect([scan.search, scan.where, scan.filter.key], { depth: null, maxArrayLength: null });
  // A new search must see what was pushed since the last.
  if (!scan.from) sweeps.delete(name);
  const sweep = scan.from && sweeps.get(name);
  const withProgress = (place: Place) => toPlace({ ...edgeAt(place), swept: sweep?.progress });
  if (sweep?.isUnderWay) {
    await sweep.advance(reader, scan);
    if (sweeps.get(name) === sweep) sweeps.set(name, sweep);
    if (sweep.isUnderWay) return { found: [], resume: scan.from && withProgress(scan.from.place) };
  }

  const { found, resume } = await walk(sweep?.runPks);
  if (resume && !sweeps.has(name) && found.length < scan.limit && performance.now() > scan.deadline) {
    await reader.read("all", async (db) => {
      if ((await reachedAt(db, edgeAt(resume))).share < WALKED_FAR) sweeps.set(name, await Sweep.begin(db));
    });
  }
  return {
    found: sweep ? found.map((one) => ({ ...one, place: withProgress(one.place) })) : found,
    resume: resume && withProgress(resume),
  };
}
