import { eq, inArray, type SQL, sql } from "drizzle-orm";
import type { RunRef, XcomRow } from "@/lib/airflow/xcom";
import { allOf, anyOf, commaList, integer, integerList, num } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { fromEachSource, inOrder } from "../xcoms/conditions";
import { chosen, positionColumns, selectRows } from "../xcoms/rows";
import { isRun } from "./facts";

/** Each field narrows the XComs of current tries, and matches anything when left out. */
export interface XcomChoice {
  taskIds?: string[];
  key?: string;
  mapIndexes?: number[];
  iteration?: number | null;
  also?: (source: XcomSource) => SQL;
}

/** The FROM and WHERE of the chosen XComs in the runs that `runs` picks from `dag_run`. */
export function xcomsIn(db: Db, source: XcomSource, runs: SQL, choice: XcomChoice = {}): SQL {
  const { taskIds, key, mapIndexes, iteration, also } = choice;
  // The slot is indexed and the map index may not be. They differ only in a loop, where the map index is -1.
  const listed = mapIndexes && integerList(mapIndexes);
  const bySlot = mapIndexes?.every((index) => index >= 0) && sql`${source.slot} in (${listed})`;
  return sql`from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(
    runs,
    source.inRun,
    source.joined,
    source.ofCurrentTry,
    taskIds && inArray(source.taskId, taskIds),
    key !== undefined && eq(source.key, key),
    mapIndexes && anyOf(mapIndexes.length > 0 && allOf(bySlot, sql`${source.mapIndex} in (${listed})`)),
    typeof iteration === "number" && sql`${source.iteration} = ${integer(iteration)}`,
    also?.(source),
  )}`;
}

export const BY_INSTANCE = [chosen.taskId, sql`chosen.iteration`, chosen.slot, chosen.key];

/** `order` is over `chosen`. */
export async function xcomRows(
  db: Db,
  runs: SQL,
  choice: XcomChoice,
  limit: number,
  order = BY_INSTANCE,
): Promise<XcomRow[]> {
  const sorted = sql`order by ${commaList(order)} limit ${integer(limit)}`;
  const positions = (source: XcomSource) =>
    sql`select * from (select ${positionColumns(db, source)} ${xcomsIn(db, source, runs, choice)}) chosen ${sorted}`;
  return (await selectRows(db, positions, commaList(order), limit)).map(({ row }) => row);
}

export const xcomsOfRun = (db: Db, run: RunRef, choice: XcomChoice, limit: number) =>
  xcomRows(db, isRun(run), choice, limit);

/** Of a mapped task's values in order, where an index without one takes no place. */
export async function nthXcom(
  db: Db,
  run: RunRef,
  choice: XcomChoice,
  place: number,
): Promise<XcomRow | undefined> {
  const indexes = fromEachSource(
    db,
    (source) => sql`select ${source.mapIndex} as place ${xcomsIn(db, source, isRun(run), choice)}`,
  );
  const [found] = await db.select(
    { mapIndex: num(sql`place`) },
    sql`from ${indexes} listed order by place limit 1 offset ${integer(place)}`,
  );
  return found && (await xcomsOfRun(db, run, { ...choice, mapIndexes: [found.mapIndex] }, 1))[0];
}
