import type { XcomRow } from "../xcom";

export interface HistoryRow extends XcomRow {
  /** Grows with each run that Airflow creates, and orders rows and missing runs together. */
  runNumber: number;
  /** The same map index and iteration in the nearest earlier run that has it. */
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
