import { eq, inArray, lte, sql } from "drizzle-orm";
import { allOf, integer, text, time, timeParameter } from "@/db/fields";
import type { XcomSource } from "@/db/layouts/layout";
import { type Db, readDag, readListing } from "@/db/read";
import { isRun } from "@/db/runs/facts";
import { BY_INSTANCE, xcomRows } from "@/db/runs/xcoms";
import { dagRun } from "@/db/schema/airflow";
import { chosen } from "@/db/xcoms/rows";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import type { PullLookup, XcomQuery } from "@/lib/pull/types";
import { remembered } from "@/lib/remembered";
import { type Caller, MAX_LOOKED_UP, type StoredXcom } from "./answer";

/** Airflow's own order. Where runs with no logical date fall is left to the engine, as Airflow leaves it. */
const NEWEST_FIRST = [sql`chosen.logical_date desc`, sql`chosen.pushed desc`];
const BY_INDEX = [sql`chosen.iteration`, chosen.slot, ...NEWEST_FIRST];

const dateOf = ({ layout }: Db) => sql`coalesce(${layout.run.logicalDate}, ${layout.run.runAfter})`;

/** A try starts with no XComs and pushes its result last, so no call of its own ever sees that. */
const isOwnResult = (source: XcomSource, caller: Caller, lateKeys: string[]) =>
  allOf(
    isRun(caller),
    eq(source.taskId, caller.taskId),
    inArray(source.key, [RETURN_KEY, ...lateKeys]),
    caller.attemptId ? eq(source.attemptId, caller.attemptId) : eq(source.slot, integer(caller.mapIndex)),
  );

/** What a task can read. Answers are remembered, so one look-up serves one request. */
export function pullLookup(caller: Caller, until?: string, lateKeys: string[] = []): PullLookup<StoredXcom> {
  async function xcoms(db: Db, { dagId, runs, limit, taskIds, ...choice }: XcomQuery) {
    const inRuns = allOf(
      eq(dagRun.dagId, dagId),
      "runId" in runs ? eq(dagRun.runId, runs.runId) : lte(dateOf(db), timeParameter(runs.upTo)),
    );
    const also = (source: XcomSource) =>
      allOf(
        sql`not (${isOwnResult(source, caller, lateKeys)})`,
        !!until && lte(source.timestamp, timeParameter(until)),
      );
    if (limit) return xcomRows(db, inRuns, { ...choice, taskIds, also }, limit, NEWEST_FIRST);

    // A list is sorted by task and index afterwards, so it is cut in that order, and for each task apart.
    const order = !taskIds && choice.mapIndexes ? BY_INSTANCE : BY_INDEX;
    const rows = [];
    for (const taskId of new Set(taskIds ?? [undefined])) {
      const ofTask = { ...choice, taskIds: taskId === undefined ? undefined : [taskId], also };
      rows.push(...(await xcomRows(db, inRuns, ofTask, MAX_LOOKED_UP, order)));
    }
    return rows;
  }
  return {
    runsWithId: remembered((runId: string) =>
      readListing(
        (db) =>
          db.select(
            { dagId: text(dagRun.dagId), runId: text(dagRun.runId), date: time(dateOf(db)) },
            sql`from ${dagRun} where ${eq(dagRun.runId, runId)}`,
          ),
        (runs) => runs,
      ),
    ),
    xcoms: remembered(async (query: XcomQuery) =>
      (await readDag(query.dagId, (db) => xcoms(db, query))).map((row) => ({
        ...row,
        isNone: row.type === "NoneType",
      })),
    ),
  };
}
