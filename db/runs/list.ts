import { eq, type SQL, sql } from "drizzle-orm";
import { exactly, NO_FILTER, namedDags } from "@/lib/airflow/filter";
import type { DueQuery, RunQuery, Source } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { allOf, integer, integerList, num, time } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { inOrder, runMatches } from "../xcoms/conditions";
import { nextRuns } from "../xcoms/next-runs";
import type { Edge } from "../xcoms/position";
import { dueBefore, dueFrom, lastDue, lastDueFirst } from "../xcoms/runs-by-due";
import { runFacts, runIdRange } from "./facts";

const runFields = (db: Db, countUpTo?: number) => {
  if (countUpTo === undefined) return runFacts(db);
  const counts = db.layout.xcomSources.map(
    (source) => sql`(select count(*) from (select 1 from ${inOrder(db, ...source.tables)}
      where ${allOf(source.inRun, source.joined, source.ofCurrentTry)} limit ${integer(countUpTo)}) counted)`,
  );
  return { ...runFacts(db), xcoms: num(sql.join(counts, sql` + `)) };
};

export async function selectRuns(db: Db, query: RunQuery): ReturnType<Source["runs"]> {
  const { dag = exactly(), runId, state, cursor, limit, countUpTo } = query;
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) throw badCursor();
  const filter = { ...NO_FILTER, dag, run: runId === undefined ? exactly() : exactly(runId) };
  const select = (condition: SQL) =>
    db.select(runFields(db, countUpTo), sql`from ${dagRun} where ${condition} order by ${dagRun.id} desc`);
  // An index names that run at once.
  if (runId !== undefined && !state && !cursor && namedDags(filter)?.length === 1)
    return { rows: await select(runMatches(db, filter)), next: null };
  const found = await nextRuns(db, { filter, state, beyond: cursor ? Number(cursor) : undefined }, limit + 1);
  const ids = found.slice(0, limit);
  return {
    rows: ids.length === 0 ? [] : await select(sql`${dagRun.id} in (${integerList(ids)})`),
    next: found.length > limit ? String(ids.at(-1)) : null,
  };
}

export async function selectRunsByDue(db: Db, query: DueQuery): ReturnType<Source["runsByDue"]> {
  const { dagId, runId, state, before, notBefore, except = [], limit, counted } = query;
  const ofDag = allOf(eq(dagRun.dagId, dagId), !!state && eq(dagRun.state, state));
  const narrowing = [
    runId !== undefined && eq(dagRun.runId, runId),
    notBefore && dueFrom(db, notBefore),
    except.length > 0 && sql`${dagRun.id} not in (${integerList(except.map((run) => run.runNumber))})`,
  ];
  const found: { runNumber: number; total?: number }[] =
    counted || narrowing.some(Boolean)
      ? await db.select(
          { runNumber: num(dagRun.id), total: num(sql`count(*) over ()`) },
          sql`from ${dagRun} where ${allOf(ofDag, before && dueBefore(db, before), ...narrowing)}
            order by ${lastDueFirst(db)} limit ${integer(limit)}`,
        )
      : await lastDue(db, ofDag, before, limit);
  if (!found[0]) return { rows: [], total: 0 };
  const chosen = sql`${dagRun.id} in (${integerList(found.map((run) => run.runNumber))})`;
  const rows = await db.select(
    runFacts(db),
    sql`from ${dagRun} where ${chosen} order by ${lastDueFirst(db)}`,
  );
  return { rows, total: found[0].total ?? rows.length };
}

/** Of a search's time. The rest goes on the runs that its sweep names. */
const SWEEP_SHARE = 0.95;

export async function reachedAt(db: Db, { runPk, runAfter, swept = 0 }: Edge): ReturnType<Source["reached"]> {
  const { first, last } = await runIdRange(db);
  const [run] = await db.select(
    { runAfter: time(db.layout.run.runAfter) },
    sql`from ${dagRun} where ${dagRun.id} = ${integer(runPk)}`,
  );
  return {
    runNumber: runPk,
    runAfter: runAfter ?? run?.runAfter,
    share: 1 - ((runPk - first) / Math.max(last - first, 1)) * (1 - swept * SWEEP_SHARE),
  };
}
