/** Selects XComs in two steps: positions, which are narrow and cheap to sort, then the values of the few chosen. */

import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { ValueSummary } from "@/lib/airflow/models";
import { UNREAD } from "@/lib/airflow/xcom";
import { summarizeValue } from "@/lib/decoding/summary";
import type { Found, SortedFound } from "@/lib/source";
import { HEAD_BYTES, TAIL_BYTES, WHOLE_VALUE_BYTES } from "@/lib/values/limits";
import { pause } from "@/lib/work/pause";
import {
  allOf,
  bytes,
  commaList,
  integer,
  maskedText,
  namedColumns,
  nullable,
  num,
  type RowOf,
  text,
  time,
} from "../fields";
import type { Locator, XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { fromEachSource } from "./conditions";
import { encodeXcomId, type Position, toPlace } from "./position";

/** The columns of a position query. It must join `dag_run`. */
export function positionColumns(db: Db, source: XcomSource, sortValue: SQLWrapper = sql`0`): SQL {
  return namedColumns({
    run_pk: dagRun.id,
    dag_id: dagRun.dagId,
    run_id: dagRun.runId,
    logical_date: db.layout.run.logicalDate,
    run_after: db.layout.run.runAfter,
    task_id: source.taskId,
    slot: source.slot,
    map_index: source.mapIndex,
    xcom_key: source.key,
    attempt_id: source.attemptId,
    iteration: source.iteration,
    earlier_try: source.earlierTry,
    pushed: source.timestamp,
    sort_value: sortValue,
  });
}

export const sourceLocator = (source: XcomSource): Locator => ({ ...source, runPk: dagRun.id });

/** Over the rows of a position query, which are always called `chosen`. */
export const chosen: Locator & { sortValue: SQL } = {
  runPk: sql`chosen.run_pk`,
  taskId: sql`chosen.task_id`,
  slot: sql`chosen.slot`,
  key: sql`chosen.xcom_key`,
  attemptId: sql`chosen.attempt_id`,
  sortValue: sql`chosen.sort_value`,
};

/** The columns that order the XComs of one run. */
export function orderInRun(db: Db, at: Locator): SQLWrapper[] {
  return [at.taskId, at.slot, at.key, ...(db.layout.name === "3.4" ? [at.attemptId] : [])];
}

export const directed = (columns: SQLWrapper[], descending: boolean) =>
  columns.map((column) => sql`${column} ${descending ? sql`desc` : sql`asc`}`);

/** Newest run first; then task, map index and key. */
export const gridOrder = (db: Db, at: Locator, backward: boolean) =>
  commaList([...directed([at.runPk], !backward), ...directed(orderInRun(db, at), backward)]);

export function locatorOf(position: Position): Locator {
  return {
    runPk: integer(position.runPk),
    taskId: sql`${position.taskId}`,
    slot: integer(position.slot),
    key: sql`${position.key}`,
    // A position from before an upgrade to 3.4 has none.
    attemptId: sql`${position.attemptId ?? "0".repeat(32)}`,
  };
}

/** Rows of the same run that come after a position. */
export function afterInRun(db: Db, source: XcomSource, position: Position, backward: boolean): SQL {
  const [row, edge] = [sourceLocator(source), locatorOf(position)].map((at) => commaList(orderInRun(db, at)));
  return sql`(${row}) ${backward ? sql`<` : sql`>`} (${edge})`;
}

const QUICK_PREVIEW_BYTES = 512;

const content = sql`chosen.content`;
const size = sql`length(${content})`;
const fieldsOf = (db: Db) => ({
  runPk: num(chosen.runPk),
  dagId: text(sql`chosen.dag_id`),
  runId: text(sql`chosen.run_id`),
  taskId: text(chosen.taskId),
  slot: num(chosen.slot),
  mapIndex: num(sql`chosen.map_index`),
  mapName: nullable(maskedText(sql`chosen.map_name`, db.sensitiveNames)),
  runAfter: time(sql`chosen.run_after`),
  key: text(chosen.key),
  attemptId: nullable(text(chosen.attemptId)),
  iteration: nullable(num(sql`chosen.iteration`)),
  earlierTry: nullable(num(sql`chosen.earlier_try`)),
  timestamp: time(sql`chosen.pushed`),
  logicalDate: nullable(time(sql`chosen.logical_date`)),
  sortValue: text(chosen.sortValue),
  storedSize: nullable(num(sql`chosen.stored_size`)),
  size: nullable(num(size)),
  head: nullable(
    bytes(
      sql`substr(${content}, 1, case when ${size} > ${integer(WHOLE_VALUE_BYTES)} then ${integer(HEAD_BYTES)} else ${integer(WHOLE_VALUE_BYTES)} end)`,
    ),
  ),
  tail: nullable(
    bytes(
      sql`case when ${size} > ${integer(WHOLE_VALUE_BYTES)} then substr(${content}, ${size} - ${integer(TAIL_BYTES - 1)}) end`,
    ),
  ),
});
type Cells = RowOf<ReturnType<typeof fieldsOf>>;

export interface FoundRow extends SortedFound {
  position: Position;
  storedSize: number;
  /** Its value failed the sieve, and was not read. */
  isRuledOut: boolean;
}

export const rowsOf = (found: Found[]) => found.map(({ row }) => row);

function summaryOf(db: Db, { key, storedSize, head, tail }: Cells): ValueSummary {
  if (storedSize === null) return { type: "NoneType", preview: "null" };
  if (head === null) return UNREAD;
  return summarizeValue({ bytes: head, tail: tail ?? undefined }, key, db.sensitiveNames);
}

function foundRow(db: Db, cells: Cells): FoundRow {
  const { runPk, dagId, runId, taskId, slot, mapIndex, key, attemptId, head, tail } = cells;
  const position = { runPk, taskId, slot, key, attemptId };
  return {
    position,
    place: toPlace({ runPk, row: position }),
    runNumber: runPk,
    runAfter: cells.runAfter,
    sortValue: cells.sortValue,
    storedSize: cells.storedSize ?? 0,
    isRuledOut: head === null && cells.storedSize !== null && cells.storedSize <= db.values.previewLimit,
    whole: head && !tail ? head : undefined,
    row: {
      id: encodeXcomId(position),
      dagId,
      runId,
      taskId,
      mapIndex,
      mapName: cells.mapName,
      key,
      timestamp: cells.timestamp,
      logicalDate: cells.logicalDate,
      ...summaryOf(db, cells),
      bytes: cells.size ?? cells.storedSize ?? 0,
      bytesEstimated: cells.size === null && cells.storedSize !== null && !db.values.storedSizeIsExact,
      internal: isInternalKey(key),
      iteration: cells.iteration,
      earlierTry: cells.earlierTry,
      attemptId,
    },
  };
}

/** `positions` selects `positionColumns`, at most `limit` rows for each source. `order` is over `chosen`. */
export async function selectRows(
  db: Db,
  positions: (source: XcomSource) => SQL,
  order: SQL,
  limit: number,
  sieve?: (source: XcomSource) => SQL,
): Promise<FoundRow[]> {
  const withValues = (source: XcomSource) => {
    const storedSize = db.values.storedSize(source.value);
    // The inner limit makes the engine serialize each value once, however often the outer query names it.
    return sql`select chosen.*, ${storedSize} as stored_size,
        case when chosen.map_index >= 0 then ${source.mapName(db.dialect)} end as map_name,
        case when ${allOf(sql`${storedSize} <= ${integer(db.values.previewLimit)}`, sieve?.(source))} then ${db.values.bytes(source.value)} end as content
      from (${positions(source)}) chosen ${db.dialect.orderedJoin} ${source.value.table}
      where ${source.valueAt(chosen)} limit ${integer(limit)}`;
  };
  const rows = await db.select(
    fieldsOf(db),
    sql`from ${fromEachSource(db, withValues)} chosen order by ${order} limit ${integer(limit)}`,
  );
  const found: FoundRow[] = [];
  for (const cells of rows) {
    if (cells.size !== null && cells.size > QUICK_PREVIEW_BYTES) await pause(db.signal);
    found.push(foundRow(db, cells));
  }
  return found;
}
