import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { XcomFilter } from "@/lib/airflow/filter";
import type { SortedStart, StoredSort } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { allOf, anyOf, commaList, integer } from "../fields";
import type { Locator, XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { runMatches, xcomMatches } from "./conditions";
import { edgeAt } from "./position";
import {
  afterInRun,
  chosen,
  directed,
  type FoundRow,
  gridOrder,
  positionColumns,
  selectRows,
  sourceLocator,
} from "./rows";

const NUMBER = /^-?\d{1,15}$/;
const TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?(\+00)?$/;

function sortValue(db: Db, source: XcomSource, column: StoredSort["column"]): SQLWrapper {
  const { storedSize, previewLimit, bytes } = db.values;
  const stored = storedSize(source.value);
  return {
    dag: dagRun.dagId,
    run: dagRun.runId,
    task: source.taskId,
    key: source.key,
    map: source.mapIndex,
    pushed: source.timestamp,
    // Runs without one sort as the oldest.
    logical: sql`coalesce(${db.layout.run.logicalDate}, '1000-01-01 00:00:00.000000')`,
    // The size that the grid shows.
    size: sql`coalesce(case when ${stored} <= ${integer(previewLimit)} then length(${bytes(source.value)}) else ${stored} end, 0)`,
  }[column];
}

function sortParameter(column: StoredSort["column"], value: string): SQL {
  const numeric = column === "map" || column === "size";
  const temporal = column === "pushed" || column === "logical";
  if (numeric ? !NUMBER.test(value) : temporal && !TIME.test(value)) throw badCursor();
  return numeric ? integer(Number(value)) : sql`${value}`;
}

/** Sorts every matching row in the database. Ties keep the grid's own order. */
export function sortedRows(
  db: Db,
  filter: XcomFilter,
  sort: StoredSort,
  from: SortedStart | undefined,
  limit: number,
): Promise<FoundRow[]> {
  const backward = from?.backward ?? false;
  const descending = sort.descending !== backward;
  const order = (value: SQLWrapper, at: Locator) =>
    commaList([...directed([value], descending), gridOrder(db, at, backward)]);
  const beyondCursor = (source: XcomSource, value: SQLWrapper) => {
    const row = from && edgeAt(from.place).row;
    if (!row) return false;
    const edge = sortParameter(sort.column, from.sortValue);
    const runPk = integer(row.runPk);
    const tie = anyOf(
      sql`${dagRun.id} ${backward ? sql`>` : sql`<`} ${runPk}`,
      allOf(sql`${dagRun.id} = ${runPk}`, afterInRun(db, source, row, backward)),
    );
    return anyOf(sql`${value} ${descending ? sql`<` : sql`>`} ${edge}`, allOf(tie, sql`${value} = ${edge}`));
  };
  const positions = (source: XcomSource) => {
    const value = sortValue(db, source, sort.column);
    return sql`select ${positionColumns(db, source, value)} from ${commaList([dagRun, ...source.tables])}
      where ${allOf(source.inRun, runMatches(db, filter), xcomMatches(db, source, filter), beyondCursor(source, value))}
      order by ${order(sql`sort_value`, sourceLocator(source))} limit ${integer(limit)}`;
  };
  return selectRows(db, positions, order(chosen.sortValue, chosen), limit);
}
