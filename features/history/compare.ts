import { exactly, type XcomFilter } from "@/lib/airflow/filter";
import type { Run } from "@/lib/airflow/models";
import { isPending, lacksValue } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { inGroups } from "@/lib/groups";
import type { Context } from "@/lib/operations/operation";
import type { Found, Source, Start } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import { formatCount } from "@/lib/text/format";
import { WHOLE_VALUE_BYTES } from "@/lib/values/limits";
import { memory } from "@/lib/work/gate";
import { pause } from "@/lib/work/pause";
import { withValues } from "../grid/pending";
import { slotOf } from "./lines";
import type { ComparedXcom, RunComparison } from "./models";
import { sameAtAGlance, sameValue } from "./same-value";

const MAX_XCOMS = 5000;
/** Receiving more values at once would hold up other requests. */
const PER_SCAN = 200;
/** For a source that cannot count. */
const USUAL_XCOMS = 500;
const LARGE_VALUES_BUDGET_MS = 3000;
/** For a source at which each value is a call. */
const PENDING_VALUES = { budgetMs: 10_000, perStep: 50 };

async function namedRun(source: Source, dagId: string, runId?: string): Promise<Run> {
  const [run] = (await source.runsByDue({ dagId, runId, limit: 1 })).rows;
  if (run) return run;
  const message = `There is no run ${runId ? `${runId} ` : ""}of ${dagId}. Ids are exact and case matters: pick one from the suggestions.`;
  throw new AppError("no_such_run", message, 404);
}

function tooMany(): never {
  const message = `A run has more than ${formatCount(MAX_XCOMS)} XComs. Choose a task, or a range of map indexes such as 0-999.`;
  throw new AppError("too_many_xcoms", message, 413);
}

async function xcomsOfRun(source: Source, filter: XcomFilter): Promise<Found[]> {
  const all: Found[] = [];
  let from: Start | undefined;
  do {
    const { found, resume } = await source.scan({
      filter,
      from,
      lazily: true,
      limit: PER_SCAN,
      deadline: Infinity,
    });
    if (all.push(...found) > MAX_XCOMS) tooMany();
    from = resume && { place: resume, backward: false };
  } while (from);
  return all;
}

/** By name. Values that are pending are read, a slot of both runs together, for as long as the time allows. */
async function byName(source: Source, runs: Found[][]): Promise<Map<string, Found>[]> {
  const deadline = performance.now() + PENDING_VALUES.budgetMs;
  const slotName = ({ row }: Found) => `${row.taskId} ${row.mapIndex} ${row.key}`;
  const pending = runs
    .flat()
    .filter(({ row }) => isPending(row))
    .sort((a, b) => compare(slotName(a), slotName(b)));
  const read = new Map<string, Found>();
  for (const group of inGroups(pending, PENDING_VALUES.perStep)) {
    if (performance.now() > deadline) break;
    for (const one of await withValues(source, group)) read.set(one.row.id, one);
  }
  const named = (one: Found) => [`${one.row.taskId} ${slotOf(one.row)} ${one.row.key}`, one] as const;
  return runs.map((found) => new Map(found.map((one) => named(read.get(one.row.id) ?? one))));
}

/** Which XComs one run of a DAG has added, removed and changed against another. */
export async function comparisonOf(
  { source, signal }: Context,
  dagId: string,
  named: { run?: string; base?: string },
  filter: XcomFilter,
): Promise<RunComparison> {
  const run = await namedRun(source, dagId, named.run);
  const [previousSuccess = null] = (
    await source.runsByDue({ dagId, state: "success", before: run, limit: 1 })
  ).rows;
  const base = named.base ? await namedRun(source, dagId, named.base) : previousSuccess;
  const comparison = { dagId, run, base, previousSuccess };
  if (!base) return { ...comparison, differences: [], unchanged: 0 };
  const filters = [base, run].map(({ runId }) => ({ ...filter, dag: exactly(dagId), run: exactly(runId) }));
  // Counting first spares reading thousands of values for a refusal.
  const counts = await Promise.all(
    filters.map(async (one) => (await source.fast.count?.(one))?.count ?? USUAL_XCOMS),
  );
  if (Math.max(...counts) > MAX_XCOMS) tooMany();
  const size = counts.reduce((sum, count) => sum + count * WHOLE_VALUE_BYTES, 0) / 2;
  return {
    ...comparison,
    ...(await memory.run({ signal, size }, () => differencesOf(source, filters, signal))),
  };
}

async function differencesOf(source: Source, filters: XcomFilter[], signal: AbortSignal) {
  const differences: ComparedXcom[] = [];
  let unchanged = 0;
  const both = await Promise.all(filters.map((filter) => xcomsOfRun(source, filter)));
  const [olds = new Map<string, Found>(), news = []] = await byName(source, both);
  const deadline = performance.now() + LARGE_VALUES_BUDGET_MS;
  for (const [name, after] of news) {
    await pause(signal);
    const before = olds.get(name);
    olds.delete(name);
    const late = performance.now() > deadline || [before, after].some((one) => one && lacksValue(one.row));
    const same = before && (late ? sameAtAGlance(before, after) : await sameValue(source, before, after));
    const status = !before ? "added" : same === undefined ? "uncompared" : "changed";
    if (same) unchanged++;
    else differences.push({ status, before: before?.row, after: after.row });
  }
  for (const { row } of olds.values()) differences.push({ status: "removed", before: row });
  return { differences, unchanged };
}
