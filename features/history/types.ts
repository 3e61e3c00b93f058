import type { XcomRow } from "@/lib/airflow/xcom";
import { compare } from "@/lib/text/compare";

export interface HistoryRow extends XcomRow {
  /** Grows with each run that Airflow creates. */
  runNumber: number;
  /** When its run was due. */
  runAfter: string;
  /** In a loop, the iteration before. Else the same map index and iteration in the nearest earlier run that has it. */
  previousId: string | null;
  /** Whether it differs from that value. False for the first value. */
  changed: boolean;
  /** The digits of its first numbers by path, "" being the value itself. Null when it was too large to read. */
  numbers: Record<string, string> | null;
}

export interface MissingRun {
  runId: string;
  runNumber: number;
  runAfter: string;
  /** Null when the task has no state in that run, or is not part of it. */
  taskState: string | null;
}

export interface History {
  rows: HistoryRow[];
  next: string | null;
  /** The newest runs without the value, among those that this page spans. */
  missing: MissingRun[];
  missingCount: number;
}

/** What tells apart the values of one task and key within a run. */
export const slotOf = ({ mapIndex, iteration }: XcomRow) => `${mapIndex} ${iteration}`;

type Line = Pick<MissingRun, "runAfter" | "runNumber"> & { iteration?: number | null };

export const earliestFirst = (a: Line, b: Line) =>
  compare(a.runAfter, b.runAfter) || a.runNumber - b.runNumber || (a.iteration ?? 0) - (b.iteration ?? 0);
