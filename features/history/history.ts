import { eq, inArray, type SQL, sql } from "drizzle-orm";
import { allOf, commaList, integer, integerList, nullable, num, text, time } from "@/db/fields";
import type { XcomSource } from "@/db/layouts/layout";
import { type Db, readDag } from "@/db/read";
import { dagRun } from "@/db/schema/airflow";
import { tries } from "@/db/schema/relations";
import { xcomMatches } from "@/db/xcoms/conditions";
import { badCursor, type Cursor, encodeCursor, type Position } from "@/db/xcoms/position";
import { afterInRun, type FoundRow } from "@/db/xcoms/rows";
import { type RunSlice, rowsInRuns } from "@/db/xcoms/rows-in-runs";
import { type DueRun, dueBefore, lastDueFirst, runsByDue } from "@/db/xcoms/runs-by-due";
import { exactly, NO_FILTER, type XcomFilter } from "@/lib/airflow/filter";
import { getConfig } from "@/lib/settings";
import { numbersIn } from "./numbers";
import type { HistoryRequest } from "./request";
import { sameValue } from "./same-value";
import { type History, type HistoryRow, slotOf } from "./types";

/** For finding rows, and again for comparing them. A page that runs out of it ends early, with a cursor. */
const BUDGET_MS = 2000;
const MISSING_LISTED = 100;

const ORDER = "due";
const DUE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/;

type Found = FoundRow & DueRun;

const cursorOf = ({ runPk, runAfter }: DueRun, row?: Position): Cursor => ({
  backward: false,
  runPk,
  row,
  sorted: { order: ORDER, value: runAfter },
});

function runAt({ backward, runPk, sorted }: Cursor): DueRun {
  if (backward || sorted?.order !== ORDER || !DUE_TIME.test(sorted.value)) throw badCursor();
  return { runPk, runAfter: sorted.value };
}

async function valuesIn(
  db: Db,
  runs: DueRun[],
  condition: RunSlice["condition"],
  limit: number,
): Promise<Found[]> {
  const dueAt = new Map(runs.map(({ runPk, runAfter }) => [runPk, runAfter]));
  const found = await rowsInRuns(db, { runPks: [...dueAt.keys()], condition, limit, byDue: true });
  return found.map((item) => ({
    ...item,
    runPk: item.position.runPk,
    runAfter: dueAt.get(item.position.runPk) ?? "",
  }));
}

/** The next values, and where to go on if there may be more. */
async function nextValues(
  db: Db,
  dagId: string,
  filter: XcomFilter,
  from: Cursor | undefined,
  limit: number,
) {
  const deadline = performance.now() + BUDGET_MS;
  const matches = (source: XcomSource) => xcomMatches(db, source, filter);
  const [run, edge] = [from && runAt(from), from?.row];
  const found =
    run && edge
      ? await valuesIn(
          db,
          [run],
          (source) => allOf(matches(source), afterInRun(db, source, edge, false)),
          limit,
        )
      : [];
  for await (const runs of found.length < limit
    ? runsByDue(db, dagId, filter, run, Math.ceil(limit * 1.25))
    : []) {
    found.push(...(await valuesIn(db, runs, matches, limit - found.length)));
    const last = runs.at(-1);
    if (found.length >= limit) break;
    if (last && performance.now() > deadline) return { found, resume: cursorOf(last) };
  }
  const last = found[limit - 1];
  return { found, resume: last && cursorOf(last, last.position) };
}

/** By slot, the values before some of one run, where those are not on the page. */
async function valuesBefore(db: Db, dagId: string, filter: XcomFilter, ofOneRun: Found[]) {
  const before = new Map<string, FoundRow>();
  let wanted = ofOneRun;
  const condition = (source: XcomSource) =>
    allOf(
      xcomMatches(db, source, filter),
      sql`${source.slot} in (${integerList(wanted.map(({ position }) => position.slot))})`,
      sql`(${source.slot}, coalesce(${source.iteration}, -1)) in (${commaList(
        wanted.map(({ position, row }) => sql`(${integerList([position.slot, row.iteration ?? -1])})`),
      )})`,
    );
  for await (const runs of runsByDue(db, dagId, filter, wanted[0], 16)) {
    for (let more = true; more; ) {
      const found = await valuesIn(db, runs, condition, wanted.length);
      for (const item of found) if (!before.has(slotOf(item.row))) before.set(slotOf(item.row), item);
      const left = wanted.filter(({ row }) => !before.has(slotOf(row)));
      if (left.length === 0) return before;
      more = found.length === wanted.length && left.length < wanted.length;
      wanted = left;
    }
  }
  return before;
}

/** Inside a loop a value follows that of the iteration before. */
async function iterationBefore(
  db: Db,
  filter: XcomFilter,
  page: Found[],
  current: Found,
): Promise<FoundRow | undefined> {
  const { iteration, mapIndex } = current.row;
  if (!iteration) return undefined;
  const onPage = page.find(
    ({ runPk, row }) =>
      runPk === current.runPk && row.mapIndex === mapIndex && row.iteration === iteration - 1,
  );
  const condition = (source: XcomSource) =>
    allOf(
      xcomMatches(db, source, filter),
      sql`${source.mapIndex} = ${integer(mapIndex)}`,
      sql`${source.iteration} = ${integer(iteration - 1)}`,
    );
  return onPage ?? (await valuesIn(db, [current], condition, 1))[0];
}

async function missingRuns(db: Db, { dag, task }: HistoryRequest, span: SQL, present: number[]) {
  const absent = present.length > 0 && sql`${dagRun.id} not in (${integerList(present)})`;
  const runs = await db.select(
    {
      runId: text(dagRun.runId),
      runNumber: num(dagRun.id),
      runAfter: time(db.layout.run.runAfter),
      total: num(sql`count(*) over ()`),
    },
    sql`from ${dagRun} where ${allOf(eq(dagRun.dagId, dag), span, absent)}
      order by ${lastDueFirst(db)} limit ${integer(MISSING_LISTED)}`,
  );
  const runIds = runs.map((run) => run.runId);
  const states = await db.select(
    { runId: text(tries.runId), state: nullable(text(sql`min(${tries.state})`)) },
    sql`from ${db.layout.currentTries}
      where ${allOf(eq(tries.dagId, dag), eq(tries.taskId, task), inArray(tries.runId, runIds))} group by ${tries.runId}`,
  );
  const stateOf = new Map(states.map(({ runId, state }) => [runId, state]));
  return {
    missing: runs.map(({ total: _, ...run }) => ({ ...run, taskState: stateOf.get(run.runId) ?? null })),
    missingCount: runs[0]?.total ?? 0,
  };
}

/** One key of one task over its DAG's runs, the last due first, each value compared with the one before it. */
export function xcomHistory(request: HistoryRequest, signal?: AbortSignal): Promise<History> {
  const { dag, task, key, map, limit, cursor: from } = request;
  const names = { dag: exactly(dag), task: exactly(task), key: exactly(key, key.trim()) };
  const filter = { ...NO_FILTER, ...names, map: map.flat() };
  return readDag(
    dag,
    async (db) => {
      // One row more than is shown: it is what the last one is compared with.
      const { found, resume } = await nextValues(db, dag, filter, from, limit + 1);
      const deadline = performance.now() + BUDGET_MS;
      const slots = found.map(({ row }) => slotOf(row));
      const onPageBefore = (at: number) => found[slots.indexOf(slots[at] ?? "", at + 1)];
      let offPage: Map<string, FoundRow> | undefined;
      const rows: HistoryRow[] = [];
      let onward: Cursor | undefined = resume;
      for (const [at, current] of found.entries()) {
        const last = found[at - 1];
        if (last && (at === limit || performance.now() > deadline)) {
          onward = cursorOf(last, last.position);
          break;
        }
        const { row, position, whole } = current;
        if (resume && position.runPk !== last?.position.runPk) {
          const lacking = found.filter(
            (other, place) => other.position.runPk === position.runPk && !onPageBefore(place),
          );
          offPage = lacking.length > 0 ? await valuesBefore(db, dag, filter, lacking) : undefined;
        }
        const previous =
          (await iterationBefore(db, filter, found, current)) ??
          onPageBefore(at) ??
          offPage?.get(slotOf(row));
        rows.push({
          ...row,
          runNumber: position.runPk,
          runAfter: current.runAfter,
          previousId: previous?.row.id ?? null,
          changed: previous !== undefined && !(await sameValue(db, previous, current)),
          numbers: whole ? numbersIn(whole, row.key, getConfig().sensitiveNames) : null,
        });
      }
      const span = allOf(
        from && dueBefore(db, runAt(from)),
        onward && sql`not ${dueBefore(db, runAt(onward))}`,
      );
      const present = rows.map((row) => row.runNumber);
      return {
        rows,
        next: onward ? encodeCursor(onward) : null,
        ...(await missingRuns(db, request, span, present)),
      };
    },
    { signal },
  );
}
