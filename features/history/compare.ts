import { exactly, type XcomFilter } from "@/lib/airflow/filter";
import type { Run } from "@/lib/airflow/models";
import { isPending, lacksValue } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { inGroups } from "@/lib/groups";
import type { Found, Source } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import { formatCount } from "@/lib/text/format";
import { withValues } from "../grid/pending";
import { slotOf } from "./lines";
import type { ComparedXcom, RunComparison } from "./models";
import { sameAtAGlance, sameValue } from "./same-value";

const MAX_XCOMS = 5000;
const LARGE_VALUES_BUDGET_MS = 3000;
/** For a source at which each value is a call. */
const PENDING_VALUES = { budgetMs: 10_000, perStep: 50 };

async function namedRun(source: Source, dagId: string, runId?: string): Promise<Run> {
  const [run] = (await source.runsByDue({ dagId, runId, limit: 1 })).rows;
  if (run) return run;
  const message = `There is no run ${runId ? `${runId} ` : ""}of ${dagId}. Ids are exact and case matters: pick one from the suggestions.`;
  throw new AppError("no_such_run", message, 404);
}

async function xcomsOfRun(source: Source, chosen: XcomFilter, { dagId, runId }: Run): Promise<Found[]> {
  const filter = { ...chosen, dag: exactly(dagId), run: exactly(runId) };
  // Counting first spares reading thousands of values for a refusal.
  const fits = ((await source.fast.count?.(filter))?.count ?? 0) <= MAX_XCOMS;
  const found =
    fits && (await source.scan({ filter, lazily: true, limit: MAX_XCOMS + 1, deadline: Infinity })).found;
  if (!found || found.length > MAX_XCOMS) {
    const message = `A run has more than ${formatCount(MAX_XCOMS)} XComs. Choose a task, or a range of map indexes such as 0-999.`;
    throw new AppError("too_many_xcoms", message, 413);
  }
  return found;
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
  source: Source,
  dagId: string,
  named: { run?: string; base?: string },
  filter: XcomFilter,
): Promise<RunComparison> {
  const run = await namedRun(source, dagId, named.run);
  const [previousSuccess = null] = (
    await source.runsByDue({ dagId, state: "success", before: run, limit: 1 })
  ).rows;
  const base = named.base ? await namedRun(source, dagId, named.base) : previousSuccess;
  const differences: ComparedXcom[] = [];
  const comparison = { dagId, run, base, previousSuccess, differences, unchanged: 0 };
  if (!base) return comparison;

  const both = await Promise.all([base, run].map((one) => xcomsOfRun(source, filter, one)));
  const [olds = new Map<string, Found>(), news = []] = await byName(source, both);
  const deadline = performance.now() + LARGE_VALUES_BUDGET_MS;
  for (const [name, after] of news) {
    const before = olds.get(name);
    olds.delete(name);
    const late = performance.now() > deadline || [before, after].some((one) => one && lacksValue(one.row));
    const same = before && (late ? sameAtAGlance(before, after) : await sameValue(source, before, after));
    const status = !before ? "added" : same === undefined ? "uncompared" : "changed";
    if (same) comparison.unchanged++;
    else differences.push({ status, before: before?.row, after: after.row });
  }
  for (const { row } of olds.values()) differences.push({ status: "removed", before: row });
  return comparison;
}
