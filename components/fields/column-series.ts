import type { Cell, TableColumn, TableRow } from "@/features/fields/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { runGridHref, runHref } from "@/lib/links";
import { seriesOf } from "@/lib/values/series";
import type { Value } from "@/lib/values/tree";
import { atom, sequence } from "@/lib/values/tree";

/** A column's numbers, the earliest run first. Null where it has fewer than two. */
export function columnSeries(rows: TableRow[], at: number) {
  const runs = rows.toReversed();
  const items = runs.map(({ cells }): Value => {
    const digits = cells[at]?.number;
    return digits === undefined ? null : atom("float", digits);
  });
  const series = seriesOf(sequence("list", items));
  return series && { series, items, runs };
}

/** Where a cell leads: to its XCom at that field, to a mapped task's rows, or to the run's conf. */
export function cellHref(
  run: RunRef,
  { taskId, key, path }: TableColumn,
  cell: Cell | null | undefined,
): string {
  if (taskId === null || !cell) return runHref(run);
  return runGridHref(run, cell.id ? { xcom: cell.id, path } : { task: taskId, key });
}
