import type { SortColumn } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import { compare } from "@/lib/text/compare";
import { compareMagnitudes, magnitudeOf } from "@/lib/values/magnitude";

export function sortValueOf(row: XcomRow, column: SortColumn): string {
  const { dagId: dag, runId: run, taskId: task, key, type, preview: value, timestamp: pushed } = row;
  const logical = row.logicalDate ?? "";
  return String(
    { dag, run, task, key, type, value, pushed, logical, map: row.mapIndex, size: row.bytes }[column],
  );
}

/** As a preview spells them: `Decimal(1.10)`, `timedelta(0:01:30)`, or a time with its zone's name. */
const sizeOf = (preview: string) =>
  magnitudeOf(preview.replace(/^\w+\((.*)\)$/, "$1").replace(/ \(.*\)$/, ""));

/** Numbers, times and durations first, by size; then the rest as text. */
export function compareValues(a: string, b: string): number {
  const [first, second] = [sizeOf(a), sizeOf(b)];
  return first && second ? compareMagnitudes(first, second) : compare(!first, !second) || compare(a, b);
}
