import type { XcomFilter } from "@/lib/airflow/filter";
import { urgency } from "@/lib/airflow/run";
import { INLINE_PICKLE_BYTES } from "@/lib/decoding/summary";
import type { Context } from "@/lib/operations/operation";
import type { Due, Found, Place, Source } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { collect } from "@/lib/values/stream";
import { pause } from "@/lib/work/pause";
import type { Cursor } from "../grid/cursor";
import { encodeCursor } from "../grid/cursor";
import { slotOf } from "./lines";
import type { HistoryRow, ValueHistory } from "./models";
import { numbersIn } from "./numbers";
import { sameValue } from "./same-value";

/** For finding rows, and again for comparing them. A page that runs out of it ends early, with a cursor. */
const BUDGET_MS = 2000;
const MISSING_LISTED = 100;
const SORTED = { order: "due", value: "" };

export interface ValueSeries {
  dagId: string;
  taskId: string;
  filter: XcomFilter;
}

function rangesOf(indexes: number[]): XcomFilter["map"] {
  const ranges: XcomFilter["map"] = [];
  for (const index of new Set(indexes.toSorted((a, b) => a - b))) {
    const last = ranges.at(-1);
    if (last?.to === index - 1) last.to = index;
    else ranges.push({ from: index, to: index });
  }
  return ranges;
}

/** By slot, the values before some of one run, where those are not on the page. */
async function valuesBefore(source: Source, { dagId, filter }: ValueSeries, ofOneRun: Found[]) {
  const before = new Map<string, Found>();
  let [wanted, place] = [ofOneRun, ofOneRun.at(-1)?.place];
  while (place && wanted.length > 0) {
    const { found, resume } = await source.scan({
      filter: { ...filter, map: rangesOf(wanted.map(({ row }) => row.mapIndex)) },
      byDueOf: dagId,
      from: { place, backward: false },
      limit: wanted.length,
      deadline: Infinity,
    });
    for (const one of found)
      if (one.runNumber !== ofOneRun[0]?.runNumber && !before.has(slotOf(one.row)))
        before.set(slotOf(one.row), one);
    [wanted, place] = [wanted.filter(({ row }) => !before.has(slotOf(row))), resume];
  }
  return before;
}

/** Inside a loop a value follows that of the iteration before. */
async function iterationBefore(source: Source, page: Found[], { row: current }: Found) {
  const { dagId, runId, taskId, key, mapIndex, iteration } = current;
  if (!iteration) return undefined;
  const onPage = page.find(
    ({ row }) => row.runId === runId && row.mapIndex === mapIndex && row.iteration === iteration - 1,
  );
  if (onPage) return onPage;
  const [row] = await source.xcoms({
    dagId,
    runs: { runId },
    taskIds: [taskId],
    key,
    mapIndexes: [mapIndex],
    iteration: iteration - 1,
    limit: 1,
  });
  return (
    row && { row, whole: row.bytes > INLINE_PICKLE_BYTES ? undefined : await collect(source.value(row.id)) }
  );
}

async function missingRuns(
  source: Source,
  { dagId, taskId }: ValueSeries,
  present: Due[],
  ...span: (Place | undefined)[]
) {
  const [before, notBefore] = await Promise.all(
    span.map(async (place) => {
      const { runAfter, runNumber } = place
        ? await source.reached(place)
        : { runAfter: undefined, runNumber: undefined };
      return runAfter && runNumber !== undefined ? { runAfter, runNumber } : undefined;
    }),
  );
  const { rows, total } = await source.runsByDue({
    dagId,
    before,
    notBefore,
    except: present,
    limit: MISSING_LISTED,
    counted: true,
  });
  const states =
    total === 0
      ? []
      : await source.states(
          dagId,
          rows.map((run) => run.runId),
          taskId,
        );
  states.sort((a, b) => urgency(a.state) - urgency(b.state));
  return {
    missing: rows.map((run) => ({
      ...run,
      taskState: states.find(({ runId }) => runId === run.runId)?.state ?? null,
    })),
    missingCount: total,
  };
}

/** One key of one task over its DAG's runs, the last due first, each value compared with the one before it. */
export async function historyOf(
  { source, settings, signal }: Context,
  series: ValueSeries,
  limit: number,
  from?: Cursor,
): Promise<ValueHistory> {
  if (from && (from.backward || from.sorted?.order !== SORTED.order)) throw badCursor();
  // One row more than is shown: it is what the last one is compared with.
  const scan = { filter: series.filter, byDueOf: series.dagId, from, limit: limit + 1 };
  const { found, resume } = await source.scan({ ...scan, deadline: performance.now() + BUDGET_MS });
  const deadline = performance.now() + BUDGET_MS;
  const slots = found.map(({ row }) => slotOf(row));
  const onPageBefore = (at: number) => found[slots.indexOf(slots[at] ?? "", at + 1)];
  let offPage: Map<string, Found> | undefined;
  const rows: HistoryRow[] = [];
  let onward = resume;
  for (const [at, current] of found.entries()) {
    await pause(signal);
    const last = found[at - 1];
    if (last && (at === limit || performance.now() > deadline)) {
      onward = last.place;
      break;
    }
    const { row, runNumber, runAfter, whole } = current;
    if (resume && runNumber !== last?.runNumber) {
      const lacking = found.filter((other, place) => other.runNumber === runNumber && !onPageBefore(place));
      offPage = await valuesBefore(source, series, lacking);
    }
    const previous =
      (await iterationBefore(source, found, current)) ?? onPageBefore(at) ?? offPage?.get(slotOf(row));
    rows.push({
      ...row,
      runNumber,
      runAfter,
      previousId: previous?.row.id ?? null,
      changed: previous !== undefined && !(await sameValue(source, previous, current)),
      numbers: whole ? numbersIn(whole, row.key, settings.sensitiveNames) : null,
    });
  }
  return {
    rows,
    next: onward ? encodeCursor({ place: onward, backward: false, sorted: SORTED }) : null,
    ...(await missingRuns(source, series, rows, from?.place, onward)),
  };
}
