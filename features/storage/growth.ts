import type { DayUsage, Usage } from "@/lib/airflow/storage";
import { addUsage, noUsage } from "@/lib/airflow/usage";
import { parseTypedTime } from "@/lib/time";

const DAY_MS = 86_400_000;
/** One stray timestamp must not make a chart of a million empty days. */
const MAX_DAYS = 3660;

export const daysAfter = (day: string, count: number) =>
  new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

/** The bytes held at the end of each day, from the day before the first. Deleted XComs are in none of them. */
export function growth(days: DayUsage[]): { day: string; bytes: number }[] {
  const [first, last] = [days[0]?.day, days.at(-1)?.day];
  if (!first || !last) return [];
  const length = Math.min((Date.parse(last) - Date.parse(first)) / DAY_MS + 2, MAX_DAYS);
  const pushed = new Map(days.map(({ day, bytes }) => [day, bytes]));
  const start = daysAfter(last, 1 - length);
  let bytes = pushedBefore(days, start).bytes;
  return Array.from({ length }, (_, at) => {
    const day = daysAfter(start, at);
    bytes += pushed.get(day) ?? 0;
    return { day, bytes };
  });
}

export const pushedBefore = (days: DayUsage[], day: string): Usage =>
  days.filter((usage) => usage.day < day).reduce((sum: Usage, usage) => addUsage(sum, usage), noUsage());

/** Without `--skip-archive` the rows would only move to another table. Airflow 3.4 still takes the name `xcom`. */
export const cleanCommand = (day: string) =>
  `airflow db clean --tables xcom --clean-before-timestamp '${day} 00:00:00+00:00' --skip-archive`;

/** A day that the calendar has, as `2026-11-04`. Throws an `AppError` that says how to write one. */
export const dayOf = (typed: string) => parseTypedTime(typed).start.slice(0, 10);

/** The page shows a quick estimate at once, and then a finer one. */
export const SAMPLE_ROWS = { quick: 2000, fine: 50_000 };
