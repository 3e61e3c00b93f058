import type { XcomRow } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";

/**
 * For rows in the grid's own order: the map indexes just before each row that hold no value for its key, by row id.
 * A mapped task that returns None leaves such a gap, and a pull of the list closes it without a word.
 */
export function mapGaps(rows: XcomRow[], startsMidway: boolean): Map<string, string> {
  const taskOf = (row: XcomRow) => JSON.stringify([row.dagId, row.runId, row.taskId, row.iteration]);
  const gaps = new Map<string, string>();
  const lastIndex = new Map<string, number>();
  const cutTask = startsMidway && rows[0] && taskOf(rows[0]);
  for (const row of rows) {
    if (row.mapIndex === UNMAPPED || row.earlierTry !== null) continue;
    const series = taskOf(row) + row.key;
    const previous = lastIndex.get(series) ?? (taskOf(row) === cutTask ? row.mapIndex : -1);
    const [from, to] = [previous + 1, row.mapIndex - 1];
    if (from <= to) gaps.set(row.id, from === to ? `${from}` : `${from}–${to}`);
    lastIndex.set(series, row.mapIndex);
  }
  return gaps;
}
