import { eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import type { XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { asList } from "@/lib/pull/search";
import type { XcomChoice } from "@/lib/source";
import { allOf, anyOf, commaList, integer, integerList, num, text, timeParameter } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { fromEachSource, inOrder } from "../xcoms/conditions";
import { chosen, positionColumns, rowsOf, selectRows } from "../xcoms/rows";
import { isRun } from "./facts";

export type Narrowing = Omit<XcomChoice, "dagId" | "runs" | "limit"> & { also?: (source: XcomSource) => SQL };

/** The FROM and WHERE of the chosen XComs in the runs that `runs` picks from `dag_run`. */
export function xcomsIn(db: Db, source: XcomSource, runs: SQL, choice: Narrowing = {}): SQL {
  const { taskIds, key, mapIndexes, iteration, pushedBy, withEarlierTries, also } = choice;
  // The slot is indexed and the map index may not be. They differ only in a loop, where the map index is -1.
  const listed = mapIndexes && integerList(mapIndexes);
  const bySlot = mapIndexes?.every((index) => index >= 0) && sql`${source.slot} in (${listed})`;
  return sql`from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(
    runs,
    source.inRun,
    source.joined,
    !withEarlierTries && source.ofCurrentTry,
    !!pushedBy && lte(source.timestamp, timeParameter(pushedBy)),
    taskIds && inArray(source.taskId, taskIds),
    key !== undefined && eq(source.key, key),
    mapIndexes && anyOf(mapIndexes.length > 0 && allOf(bySlot, sql`${source.mapIndex} in (${listed})`)),
    typeof iteration === "number" && sql`${source.iteration} = ${integer(iteration)}`,
    also?.(source),
  )}`;
}

const MAX_KEYS = 5000;

/** Where runs with no logical date fall is left to the engine, as Airflow leaves it. */
const NEWEST_FIRST = [sql`chosen.logical_date desc`, sql`chosen.pushed desc`];
const ORDERS = {
  instance: [chosen.taskId, sql`chosen.iteration`, chosen.slot, chosen.key],
  index: [sql`chosen.iteration`, chosen.slot, ...NEWEST_FIRST],
  newest: NEWEST_FIRST,
};

export async function selectXcoms(db: Db, choice: XcomChoice & Narrowing): Promise<XcomRow[]> {
  const { dagId, runs, limit, skip } = choice;
  const { logicalDate, runAfter } = db.layout.run;
  const inRuns = allOf(
    eq(dagRun.dagId, dagId),
    "runId" in runs
      ? eq(dagRun.runId, runs.runId)
      : lte(sql`coalesce(${logicalDate}, ${runAfter})`, timeParameter(runs.upTo)),
  );
  if (skip) {
    // By the narrow indexes first, so that no value that is passed over is read.
    const indexes = fromEachSource(
      db,
      (source) => sql`select ${source.mapIndex} as place ${xcomsIn(db, source, inRuns, choice)}`,
    );
    const found = await db.select(
      { mapIndex: num(sql`place`) },
      sql`from ${indexes} listed order by place limit ${integer(limit)} offset ${integer(skip)}`,
    );
    return found.length === 0
      ? []
      : selectXcoms(db, { ...choice, skip: 0, mapIndexes: found.map((one) => one.mapIndex) });
  }
  return xcomsOfRuns(db, inRuns, choice);
}

/** `inRuns` picks from `dag_run`. */
export async function xcomsOfRuns(
  db: Db,
  inRuns: SQL,
  choice: Narrowing & { limit: number },
): Promise<XcomRow[]> {
  const { order = "instance", limit } = choice;
  const sorted = commaList(ORDERS[order]);
  const positions = (source: XcomSource) =>
    sql`select * from (select ${positionColumns(db, source)} ${xcomsIn(db, source, inRuns, choice)}) chosen
      order by ${sorted} limit ${integer(limit)}`;
  return rowsOf(await selectRows(db, positions, sorted, limit));
}

export function selectKeys(db: Db, run: RunRef, { taskId, key }: { taskId?: string; key?: string }) {
  const pairs = fromEachSource(
    db,
    (source) => sql`select distinct ${source.taskId} as task_id, ${source.key} as xcom_key
      ${xcomsIn(db, source, isRun(run), { taskIds: asList(taskId), key })} limit ${integer(MAX_KEYS)}`,
  );
  return db.select(
    { taskId: text(sql`task_id`), key: text(sql`xcom_key`) },
    sql`from ${pairs} pairs order by task_id, xcom_key`,
  );
}
