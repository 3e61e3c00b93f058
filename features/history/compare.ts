import { eq, type SQL, sql } from "drizzle-orm";
import { allOf, num, text, time } from "@/db/fields";
import { type Db, readDag } from "@/db/read";
import { dagRun } from "@/db/schema/airflow";
import { itemsInRuns, xcomMatches } from "@/db/xcoms/conditions";
import type { FoundRow } from "@/db/xcoms/rows";
import { rowsInRuns } from "@/db/xcoms/rows-in-runs";
import { dueBefore, lastDueFirst } from "@/db/xcoms/runs-by-due";
import { exactly, NO_FILTER, type XcomFilter } from "@/lib/airflow/filter";
import type { ComparedXcom, RunComparison } from "@/lib/diff/types";
import { AppError } from "@/lib/errors";
import { formatCount } from "@/lib/text/format";
import type { CompareRequest } from "./diff-request";
import { sameAtAGlance, sameValue } from "./same-value";
import { slotOf } from "./types";

const MAX_XCOMS = 5000;
const LARGE_VALUES_BUDGET_MS = 3000;

/** The DAG's latest run of those that meet a condition. By date, because a backfill makes old runs last. */
async function latestRun(db: Db, dagId: string, condition?: SQL) {
  const { runAfter } = db.layout.run;
  const [run] = await db.select(
    { pk: num(dagRun.id), runId: text(dagRun.runId), state: text(dagRun.state), runAfter: time(runAfter) },
    sql`from ${dagRun} where ${allOf(eq(dagRun.dagId, dagId), condition)}
      order by ${lastDueFirst(db)} limit 1`,
  );
  return run;
}

async function namedRun(db: Db, dagId: string, runId?: string) {
  const run = await latestRun(db, dagId, runId === undefined ? undefined : eq(dagRun.runId, runId));
  if (run) return run;
  const message = `The database has no run ${runId ? `${runId} ` : ""}of ${dagId}. Ids are exact and case matters: pick one from the suggestions.`;
  throw new AppError("no_such_run", message, 404);
}

async function xcomsByName(db: Db, filter: XcomFilter, runPk: number): Promise<Map<string, FoundRow>> {
  const items = itemsInRuns(db, filter, [runPk], () => sql`1`, MAX_XCOMS + 1);
  const [counted] = await db.select({ count: num(sql`count(*)`) }, sql`from ${items} counted`);
  if ((counted?.count ?? 0) > MAX_XCOMS) {
    const message = `A run has more than ${formatCount(MAX_XCOMS)} XComs. Choose a task, or a range of map indexes such as 0-999.`;
    throw new AppError("too_many_xcoms", message, 413);
  }
  const found = await rowsInRuns(db, {
    runPks: [runPk],
    condition: (source) => xcomMatches(db, source, filter),
    limit: MAX_XCOMS,
  });
  return new Map(found.map((item) => [`${item.row.taskId} ${slotOf(item.row)} ${item.row.key}`, item]));
}

/** Which XComs one run of a DAG has added, removed and changed against another. */
export function compareRuns(request: CompareRequest, signal?: AbortSignal): Promise<RunComparison> {
  const { dag: dagId, task, map } = request;
  const filter = { ...NO_FILTER, task: task ? exactly(task) : exactly(), map: map.flat() };
  return readDag(
    dagId,
    async (db) => {
      const run = await namedRun(db, dagId, request.run);
      const earlier = dueBefore(db, { runPk: run.pk, runAfter: run.runAfter });
      const previousSuccess =
        (await latestRun(db, dagId, allOf(eq(dagRun.state, "success"), earlier))) ?? null;
      const base = request.base ? await namedRun(db, dagId, request.base) : previousSuccess;
      const differences: ComparedXcom[] = [];
      const comparison = { dagId, run, base, previousSuccess, differences, unchanged: 0 };
      if (!base) return comparison;

      const [olds, news] = [await xcomsByName(db, filter, base.pk), await xcomsByName(db, filter, run.pk)];
      const deadline = performance.now() + LARGE_VALUES_BUDGET_MS;
      for (const [name, after] of news) {
        const before = olds.get(name);
        olds.delete(name);
        const late = performance.now() > deadline;
        const same = before && (late ? sameAtAGlance(before, after) : await sameValue(db, before, after));
        const status = !before ? "added" : same === undefined ? "uncompared" : "changed";
        if (same) comparison.unchanged++;
        else differences.push({ status, before: before?.row, after: after.row });
      }
      for (const { row } of olds.values()) differences.push({ status: "removed", before: row });
      return comparison;
    },
    { signal },
  );
}
