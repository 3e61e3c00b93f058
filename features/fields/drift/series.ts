import { remembered } from "@/lib/remembered";
import type { DriftFinding } from "../models";
import type { Track } from "../tracks";
import type { Calendar } from "./calendar";
import { calendarOf } from "./calendar";

/** One field in the runs that have it. */
export interface FieldSeries<T> {
  items: T[];
  /** For each item, its place among all the runs. */
  runs: number[];
  calendar(): Calendar;
}

/** A finding before it is put into a sentence. */
export interface FieldChange {
  kind: DriftFinding["kind"];
  track: Track;
  isLength?: boolean;
  renamedTo?: Track;
  /** Places among all the runs: the one before it began, the first and the last. */
  runs: [before: number, first: number, last: number];
  /** What follows the field's name. `when` is the day on which it began. */
  words(when: string): string;
}

export type SeriesOf = <T>(itemAt: (run: number) => T | undefined) => FieldSeries<T>;

/** Most fields are in the same runs, and so share a calendar. */
export function seriesMaker(times: number[]): SeriesOf {
  const calendarFor = remembered((runs: number[]) => calendarOf(runs.map((run) => times[run] ?? 0)));
  return <T>(itemAt: (run: number) => T | undefined) => {
    const [items, runs]: [T[], number[]] = [[], []];
    for (let run = 0; run < times.length; run++) {
      const item = itemAt(run);
      if (item === undefined) continue;
      items.push(item);
      runs.push(run);
    }
    let calendar: Calendar | undefined;
    return { items, runs, calendar: () => (calendar ??= calendarFor(runs)) };
  };
}

export const spanOf = (
  { runs }: FieldSeries<unknown>,
  { at, end }: { at: number; end: number },
): FieldChange["runs"] => [runs[at - 1] ?? 0, runs[at] ?? 0, runs[end - 1] ?? 0];
