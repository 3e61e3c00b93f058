import { isPending } from "@/lib/airflow/xcom";
import type { Described, Source } from "@/lib/source";

/** The same, with the values that a lazy scan left out. Rows that have gone since are dropped. */
export async function withValues<T extends Described>(source: Source, found: T[]): Promise<T[]> {
  const pending = found.filter(({ row }) => isPending(row));
  if (pending.length === 0) return found;
  const read = new Map(
    (await source.described(pending.map(({ row }) => row.id))).map((one) => [one.row.id, one]),
  );
  return found.flatMap((one) =>
    !isPending(one.row) ? one : read.has(one.row.id) ? { ...one, ...read.get(one.row.id) } : [],
  );
}
