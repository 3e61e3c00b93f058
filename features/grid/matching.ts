import { readListing, readSlowly } from "@/db/read";
import { mayHoldAt } from "@/db/xcoms/may-hold";
import { type FoundRow, rowsOf } from "@/db/xcoms/rows";
import { cursorAfter, type Scan, type Scanned, scanRows } from "@/db/xcoms/scan";
import { testsValues } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/xcom";
import type { Tested, ValueTest } from "@/lib/decoding/summary";
import { testWholeValue } from "@/lib/decoding/whole";
import { getConfig } from "@/lib/settings";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { spoilsOneValue, wholeValue } from "../value/whole-value";

const CANDIDATES_PER_SCAN = 200;

const scanned = (scan: Scan, signal?: AbortSignal) =>
  readListing(
    (db) => scanRows(db, scan),
    ({ found }) => rowsOf(found),
    { signal },
  );

async function tested(
  candidate: FoundRow,
  { search, secret }: ValueTest,
  signal?: AbortSignal,
): Promise<Tested> {
  const { row, position, whole } = candidate;
  // A preview that is whole has been through the masker already.
  if (secret && whole && !/\*\*\*|…|DataFrame\(/.test(row.preview)) return null;
  const unchecked = search !== undefined && row.type === "unread" && row.bytes <= VIEW_LIMIT;
  if (
    unchecked &&
    !(await readSlowly((db) => mayHoldAt(db, position, search), { signal, about: [row.dagId] }))
  )
    return null;
  return testWholeValue(
    await wholeValue(candidate, signal),
    row.key,
    { search, secret },
    getConfig().sensitiveNames,
  );
}

/** `scanRows`, with each value tested as the user would see it. */
export async function matchingRows(
  scan: Scan & ValueTest,
  signal?: AbortSignal,
): Promise<Scanned & { unsearched: XcomRow[] }> {
  const { limit, deadline, deadlineWithRows = deadline } = scan;
  const unsearched: XcomRow[] = [];
  if (!testsValues(scan)) return { ...(await scanned(scan, signal)), unsearched };

  const found: FoundRow[] = [];
  const done = () =>
    found.length >= limit || performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
  let resume = scan.from;
  do {
    const from = resume;
    const candidates = await scanned({ ...scan, from, limit: CANDIDATES_PER_SCAN }, signal);
    for (const candidate of candidates.found) {
      const { row } = candidate;
      try {
        const passed = await tested(candidate, scan, signal);
        if (passed) found.push({ ...candidate, row: { ...row, ...passed } });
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
