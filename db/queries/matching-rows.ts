import { getConfig } from "@/lib/config";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { findInWholeValue } from "@/lib/values/whole";
import type { XcomRow } from "@/lib/xcom";
import { read, readSlowly } from "../read";
import { mayHoldAt } from "../xcoms/may-hold";
import type { FoundRow } from "../xcoms/rows";
import { cursorAfter, type Scan, type Scanned, scanRows } from "../xcoms/scan";
import { spoilsOneValue, wholeValue } from "./whole-value";

const CANDIDATES_PER_SCAN = 200;

async function findIn(candidate: FoundRow, search: string, signal?: AbortSignal) {
  const { row, position } = candidate;
  const unchecked = row.type === "unread" && row.bytes <= VIEW_LIMIT;
  if (unchecked && !(await readSlowly((db) => mayHoldAt(db, position, search), signal))) return null;
  return findInWholeValue(await wholeValue(candidate, signal), row.key, search, getConfig().sensitiveNames);
}

/** `scanRows`, with a search checked against what the user would see of each value. */
export async function matchingRows(
  scan: Scan,
  signal?: AbortSignal,
): Promise<Scanned & { unsearched: XcomRow[] }> {
  const { search, limit, deadline, deadlineWithRows = deadline } = scan;
  const unsearched: XcomRow[] = [];
  if (search === undefined) return { ...(await read((db) => scanRows(db, scan), { signal })), unsearched };

  const found: FoundRow[] = [];
  const done = () =>
    found.length >= limit || performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
  let resume = scan.from;
  do {
    const from = resume;
    const candidates = await read((db) => scanRows(db, { ...scan, from, limit: CANDIDATES_PER_SCAN }), {
      signal,
    });
    for (const candidate of candidates.found) {
      const { row } = candidate;
      try {
        const match = await findIn(candidate, search, signal);
        if (match) found.push({ ...candidate, row: { ...row, match } });
      } catch (error) {
        if (!spoilsOneValue(error)) throw error;
        unsearched.push(row);
      }
      // Small values are quick, so only a large one is worth stopping after.
      const stop = candidate.whole ? found.length >= limit : done();
      if (stop) return { found, unsearched, resume: cursorAfter(candidate, from?.backward ?? false) };
    }
    resume = candidates.resume;
  } while (resume && !done());
  return { found, unsearched, resume };
}
