import { z } from "zod";
import type { NameFilter, XcomFilter } from "@/lib/airflow/filter";
import { isWithin, NAME_FIELDS, namedDags, namePasses } from "@/lib/airflow/filter";
import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { Run } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { isAppError } from "@/lib/errors";
import type { Due, Found, Place, Scan, Scanned, Source } from "@/lib/source";
import { badCursor, needsDatabase } from "@/lib/source";
import type { Calls } from "./calls";
import type { Entry, Only } from "./entries";
import { entryListing } from "./entries";
import { describe } from "./rows";
import type { RunChoice } from "./runs";
import { runListing, runName, runPasses } from "./runs";
import type { Listed, Mark } from "./walk";
import { walk } from "./walk";

/** A guess, until some runs have been read. */
const XCOMS_PER_RUN = 20;
const MAX_RUNS_AT_ONCE = 8;
/** Values read between two looks at the clock. */
const VALUES_PER_STEP = 64;

const name = z.string().max(4096);
const offset = z.int32().min(0);
/** The run, where it was in how long a list, when it was due, its number, and the XCom to start after. */
const placeTuple = z.tuple([
  name,
  name,
  offset,
  offset,
  z.iso.datetime(),
  z.number(),
  z.tuple([name, offset]).nullable(),
]);

type RunMark = RunRef & Due & Pick<Listed<Run>, "offset" | "total">;

const toPlace = (run: RunMark, row?: Mark): Place => [
  ...[run.dagId, run.runId, run.offset, run.total, run.runAfter, run.runNumber],
  row ? [row.name, row.offset] : null,
];

function fromPlace(place: Place): { run: RunMark; row?: Mark } {
  const { data } = placeTuple.safeParse(place);
  if (!data) throw badCursor();
  const [dagId, runId, offset, total, runAfter, runNumber, row] = data;
  return {
    run: { dagId, runId, offset, total, runAfter, runNumber },
    row: row ? { name: row[0], offset: row[1] } : undefined,
  };
}

export function reachedAt(place: Place): Awaited<ReturnType<Source["reached"]>> {
  const { runAfter, runNumber, offset, total } = fromPlace(place).run;
  return { runAfter, runNumber, share: Math.min(offset / Math.max(total, 1), 1) };
}

/** What of a filter Airflow's list can apply. */
function narrowing({ task, key, map: [range, ...otherRanges] }: XcomFilter): Only {
  const theOne = ({ is, has }: NameFilter) => (is.length === 1 && has.length === 0 ? is[0] : undefined);
  const isOneIndex = range && otherRanges.length === 0 && range.from === range.to;
  return { taskId: theOne(task), key: theOne(key), mapIndex: isOneIndex ? range.from : undefined };
}

function passes(
  filter: XcomFilter,
  { dagId, runId, taskId, key, mapIndex, timestamp, logicalDate }: Entry,
): boolean {
  const names = { dag: dagId, run: runId, task: taskId, key };
  return (
    NAME_FIELDS.every((field) => namePasses(filter[field], names[field])) &&
    (filter.map.length === 0 || filter.map.some(({ from, to }) => from <= mapIndex && mapIndex <= to)) &&
    isWithin(filter.pushed, timestamp) &&
    isWithin(filter.logical, logicalDate) &&
    !(filter.hideInternal && isInternalKey(key))
  );
}

interface Candidate extends Listed<Entry> {
  run: RunMark;
}

interface Step {
  candidates: Candidate[];
  /** How far it has looked. Absent when nothing is left. */
  reached?: Place;
  unlisted?: RunRef;
}

/** The XComs that pass, in the order of travel. As many runs are read together as are likely to fill the page. */
async function* steps(calls: Calls, scan: Scan): AsyncGenerator<Step> {
  const { filter, byDueOf, from, limit } = scan;
  const maySkip = byDueOf === undefined && !(namedDags(filter) && filter.run.is.length > 0);
  const [start, backward, only] = [from && fromPlace(from.place), from?.backward ?? false, narrowing(filter)];
  const seen = { runs: 0, rows: 0 };

  async function* inRuns(runs: RunMark[], end: Place | undefined, after?: Mark): AsyncGenerator<Step> {
    const way = { from: after, backward, firstPage: Math.max(limit + 1, XCOMS_PER_RUN) };
    const opened = await Promise.all(
      runs.map(async (run) => {
        const pages = walk(entryListing(calls, run, only), way);
        const next = () =>
          pages.next().then(
            ({ value }) => value,
            (error) => {
              if (!maySkip || !isAppError(error) || error.code !== "run_unlistable") throw error;
              return "failed" as const;
            },
          );
        return { run, next, first: await next() };
      }),
    );
    let candidates: Candidate[] = [];
    for (const { run, next, first } of opened) {
      for (let page = first; page; page = await next()) {
        if (page === "failed") {
          yield { candidates, reached: toPlace(run), unlisted: { dagId: run.dagId, runId: run.runId } };
          candidates = [];
          break;
        }
        const passing = page.listed.filter(({ item }) => passes(filter, item));
        candidates.push(...passing.map((one) => ({ ...one, run })));
        seen.rows += passing.length;
        if (page.isLast) break;
        yield { candidates, reached: toPlace(run, page.listed.at(-1)) };
        candidates = [];
      }
    }
    seen.runs += runs.length;
    yield { candidates, reached: end };
  }

  if (start?.row) yield* inRuns([start.run], toPlace(start.run), start.row);
  const choice: RunChoice = { ...filter, by: byDueOf === undefined ? "made" : "due" };
  const guess = only.taskId || only.key ? 1 : XCOMS_PER_RUN;
  const mark = start && { name: runName(start.run), offset: start.run.offset };
  const way = { from: mark, backward, firstPage: Math.max(10, Math.ceil((2 * limit) / guess)) };
  for await (const { listed, isLast } of walk(await runListing(calls, choice), way)) {
    const marks = listed.map(({ item, offset, total }) => ({ ...item, offset, total }));
    const [left, last] = [marks.filter((run) => runPasses(choice, run)), marks.at(-1)];
    do {
      const perRun = seen.runs === 0 ? guess : Math.max(seen.rows / seen.runs, 0.01);
      const runs = left.splice(
        0,
        Math.max(1, Math.min(Math.ceil((limit - seen.rows) / perRun), MAX_RUNS_AT_ONCE)),
      );
      const end = left.length > 0 ? runs.at(-1) : isLast ? undefined : last;
      yield* inRuns(runs, end && toPlace(end));
    } while (left.length > 0);
  }
}

export async function scanRuns(calls: Calls, scan: Scan): Promise<Scanned> {
  const { filter, limit, lazily, deadline, deadlineWithRows = deadline } = scan;
  if (filter.earlierTries && (await calls.since("3.4")))
    throw needsDatabase("give the XComs of earlier tries", "tries");
  const { xcoms, undecided = [] } = await calls.viewer.scope([]);
  const found: Found[] = [];
  if (xcoms !== "all" && xcoms.length + undecided.length === 0) return { found };

  const isDone = () =>
    found.length >= limit || performance.now() > (found.length > 0 ? deadlineWithRows : deadline);
  const unlisted: RunRef[] = [];
  for await (const { candidates, reached, ...step } of steps(calls, scan)) {
    while (candidates.length > 0) {
      const next = candidates.splice(0, Math.min(limit - found.length, VALUES_PER_STEP));
      const described = await describe(
        calls,
        next.map(({ item }) => item),
        lazily,
      );
      let resume: Place | undefined;
      for (const [at, { run, ...row }] of next.entries()) {
        resume = toPlace(run, row);
        const one = described[at];
        if (one) found.push({ ...one, place: resume, runAfter: run.runAfter, runNumber: run.runNumber });
      }
      if (candidates.length > 0 && isDone()) return { found, resume, unlisted };
    }
    if (found.length >= limit && step.unlisted) return { found, resume: found.at(-1)?.place, unlisted };
    if (step.unlisted) unlisted.push(step.unlisted);
    if (isDone()) return { found, resume: reached, unlisted };
  }
  return { found, unlisted };
}
