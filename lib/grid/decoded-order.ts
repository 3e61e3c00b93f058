import { compare } from "../compare";
import type { XcomRow } from "../xcom";
import type { Sort, SortColumn } from "./filter";
import type { Position } from "./position";

export interface Ranked {
  sortValue: string;
  position: Position;
}

export function sortValueOf(row: XcomRow, column: SortColumn): string {
  const { dagId: dag, runId: run, taskId: task, key, type, preview: value, timestamp: pushed } = row;
  const logical = row.logicalDate ?? "";
  return String(
    { dag, run, task, key, type, value, pushed, logical, map: row.mapIndex, size: row.bytes }[column],
  );
}

const NUMBER = /^-?(\d+(\.\d+)?(e[+-]?\d+)?|Infinity)$/i;
const INTEGER = /^-?\d+$/;

/** Numbers first, by magnitude and exact for integers of any length; then the rest as text. */
function compareValues(a: string, b: string): number {
  if (!NUMBER.test(a) || !NUMBER.test(b)) return compare(NUMBER.test(b), NUMBER.test(a)) || compare(a, b);
  const [first, second] = [a, b].map((text) => (INTEGER.test(text) ? BigInt(text) : Number(text)));
  return compare(first, second);
}

/** A total order, so that paging through it neither skips nor repeats. */
export const comparator =
  ({ descending }: Sort) =>
  ({ sortValue: a, position: p }: Ranked, { sortValue: b, position: q }: Ranked): number =>
    (descending ? -1 : 1) * compareValues(a, b) ||
    q.runPk - p.runPk ||
    compare(p.taskId, q.taskId) ||
    p.slot - q.slot ||
    compare(p.key, q.key) ||
    compare(p.attemptId ?? "", q.attemptId ?? "");
