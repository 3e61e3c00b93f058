import { compare } from "@/lib/text/compare";
import { compareValues } from "../grid/decoded-order";
import type { TableColumn, TableRow } from "./models";

/** By a column, or by `state` or `due`. Runs without the field come last either way. */
export function sortedRuns(
  rows: TableRow[],
  columns: TableColumn[],
  by: string | undefined,
  descending: boolean,
): TableRow[] {
  if (!by) return rows;
  const at = columns.findIndex(({ column }) => column === by);
  const keyOf = (row: TableRow) =>
    at >= 0 ? (row.cells[at]?.number ?? row.cells[at]?.text) : by === "state" ? row.state : row.runAfter;
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort(({ key: a }, { key: b }) =>
      a === undefined || b === undefined
        ? compare(a === undefined, b === undefined)
        : (descending ? -1 : 1) * compareValues(a, b),
    )
    .map(({ row }) => row);
}
