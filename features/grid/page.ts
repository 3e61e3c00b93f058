import type { XcomRow } from "@/lib/airflow/xcom";
import type { Excerpt } from "@/lib/values/match";

export interface ListedRow extends XcomRow {
  /** Where a search found its text. */
  match?: Excerpt;
}

export interface XcomPage {
  rows: ListedRow[];
  next: string | null;
  previous: string | null;
  /** Present when time ran out before the page was full: `cursor` goes on from there. */
  unfinished?: {
    cursor: string;
    backward: boolean;
    /** The share of all runs that lies behind, from 0 to 1. */
    progress: number;
    /** When the last run that was looked at was due. */
    reached: string | null;
  };
  /** Values that a search passed over, because they are too large to decode. */
  unsearched?: XcomRow[];
}

export interface XcomCount {
  count: number;
  accuracy: "exact" | "estimate" | "at_least";
}

export interface Suggestions {
  names: string[];
  /** False when more names may match. */
  complete: boolean;
}
