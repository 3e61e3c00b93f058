import type { XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNREAD } from "@/lib/airflow/xcom";
import type { Tested, ValueTest } from "@/lib/decoding/value-test";
import { testWholeValue } from "@/lib/decoding/whole";
import type { Context } from "@/lib/operations/operation";
import type { Found, Scan, Scanned } from "@/lib/source";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { addEffort, HEAVY_MS } from "@/lib/work/effort";
import { spoilsOneValue, wholeValue } from "../value/whole-value";
import { testsValues } from "./address";

const CANDIDATES_PER_SCAN = 200;
const FIRST_LOOK_MS = 20;

async function tested(
  { source, settings, signal }: Context,
  candidate: Found,
  { search, secret, where }: ValueTest,
): Promise<Tested> {
  const { row, whole } = candidate;
  // A preview that is whole has been through the masker already.
  if (secret && whole && !/\*\*\*|…|DataFrame\(/.test(row.preview)) return null;
  const unchecked = search !== undefined && row.type === UNREAD.type && row.bytes <= VIEW_LIMIT;
  if (unchecked && (await source.fast.mayHold?.(row, search)) === false) return null;
  return testWholeValue(
    await wholeValue(source, candidate),
    row.key,
    { search, secret, where },
    settings.sensitiveNames,
    signal,
  );
}

/** A scan, with each value tested as the user would see it. */
export async function matchingRows(
  context: Context,
  scan: Scan & ValueTest,
): Promise<Scanned & { unsearched: XcomRow[] }> {
  const { limit, deadline, deadlineWithRows = deadline } = scan;
  const unsearched: XcomRow[] = [];
  if (!testsValues(scan)) return { ...(await context.source.scan(scan)), unsearched };

  // One that has not found enough at its first look is a long one.
  addEffort(context.signal, scan.from ? HEAVY_MS : HEAVY_MS - FIRST_LOOK_MS);
  const found: Found[] = [];
  const unlisted: RunRef[] = [];
  const done = () =>
    found.length >= limit || performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
  let resume = scan.from?.place;
  do {
    const from = resume && { place: resume, backward: scan.from?.backward ?? false };
    const candidates = await context.source.scan({
      ...scan,
      from,
      lazily: false,
      limit: CANDIDATES_PER_SCAN,
    });
    unlisted.push(...(candidates.unlisted ?? []));
    for (const candidate of candidates.found) {
      const { row } = candidate;
      try {
        const passed = await tested(context, candidate, scan);
        if (passed) found.push({ ...candidate, row: { ...row, ...passed } });
      } catch (error) {
        if (!spoilsOneValue(error)) throw error;
        unsearched.push(row);
      }
      // Small values are quick, so only a large one is worth stopping after.
      const stop = candidate.whole ? found.length >= limit : done();
      if (stop) return { found, unsearched, unlisted, resume: candidate.place };
    }
    resume = candidates.resume;
  } while (resume && !done());
  return { found, unsearched, unlisted, resume };
}
