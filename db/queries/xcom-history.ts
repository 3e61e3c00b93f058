import { eq, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import { getConfig } from "@/lib/config";
import { exactly, NO_FILTER, type XcomFilter } from "@/lib/grid/filter";
import { badCursor, type Cursor, encodeCursor } from "@/lib/grid/position";
import { numbersIn } from "@/lib/history/numbers";
import type { HistoryRequest } from "@/lib/history/request";
import { type History, type HistoryRow, slotOf } from "@/lib/history/types";
import { allOf, commaList, integer, integerList, nullable, num, text, time } from "../fields";
import type { XcomSource } from "../layouts/layout";
import { type Db, readDag } from "../read";
import { dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";
import { xcomMatches } from "../xcoms/conditions";
import type { FoundRow } from "../xcoms/rows";
import { rowsInRuns } from "../xcoms/rows-in-runs";
import { sameValue } from "../xcoms/same-value";
import { cursorAfter, scanRows } from "../xcoms/scan";
import { walkRuns } from "../xcoms/walk-runs";

/** For finding rows, and again for comparing them. A page that runs out of it ends early, with a cursor. */
const BUDGET_MS = 2000;
const MISSING_LISTED = 100;

/** By slot, the values before some of one run, where those are not on the page. */
async function valuesBefore(db: Db, filter: XcomFilter, ofOneRun: FoundRow[]) {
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
  for await (const { runPks } of walkRuns(db, { filter, beyond: wanted[0]?.position.runPk, firstBatch: 4 })) {
    for (let more = true; more; ) {
      const found = await rowsInRuns(db, { runPks, condition, limit: wanted.length });
      for (const item of found) if (!before.has(slotOf(item.row))) before.set(slotOf(item.row), item);
      const left = wanted.filter(({ row }) => !before.has(slotOf(row)));
      if (left.length === 0) return before;
      more = found.length === wanted.length && left.length < wanted.length;
      wanted = left;
    }
  }
  return before;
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
      order by ${dagRun.id} + 0 desc limit ${integer(MISSING_LISTED)}`,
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

/** One key of one task over its DAG's runs, newest first, each value compared with the one before it. */
export function xcomHistory(request: HistoryRequest, signal?: AbortSignal): Promise<History> {
  const { dag, task, key, map, limit, cursor: from } = request;
  if (from?.backward || from?.sorted) throw badCursor();
  const names = { dag: exactly(dag), task: exactly(task), key: exactly(key, key.trim()) };
  const filter = { ...NO_FILTER, ...names, map: map.flat() };
  return readDag(
    dag,
    async (db) => {
      // One row more than is shown: it is what the last one is compared with.
      const scan = { filter, from, limit: limit + 1, deadline: performance.now() + BUDGET_MS };
      const { found, resume } = await scanRows(db, scan);
      const deadline = performance.now() + BUDGET_MS;
      const slots = found.map(({ row }) => slotOf(row));
      const onPageBefore = (at: number) => found[slots.indexOf(slots[at] ?? "", at + 1)];
      let offPage: Map<string, FoundRow> | undefined;
      const rows: HistoryRow[] = [];
      let onward: Cursor | undefined = resume;
      for (const [at, current] of found.entries()) {
        const last = found[at - 1];
        if (last && (at === limit || performance.now() > deadline)) {
          onward = cursorAfter(last, false);
          break;
        }
        const { row, position, whole } = current;
        if (resume && position.runPk !== last?.position.runPk) {
          const lacking = found.filter(
            (other, place) => other.position.runPk === position.runPk && !onPageBefore(place),
          );
          offPage = lacking.length > 0 ? await valuesBefore(db, filter, lacking) : undefined;
        }
        const previous = onPageBefore(at) ?? offPage?.get(slotOf(row));
        rows.push({
          ...row,
          runNumber: position.runPk,
          previousId: previous?.row.id ?? null,
          changed: previous !== undefined && !(await sameValue(db, previous, current)),
          numbers: whole ? numbersIn(whole, row.key, getConfig().sensitiveNames) : null,
        });
      }
      const span = allOf(
        from && lt(dagRun.id, integer(from.runPk)),
        onward && gte(dagRun.id, integer(onward.runPk)),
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
