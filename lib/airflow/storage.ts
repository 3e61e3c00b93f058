import type { XcomRow } from "./xcom";

export interface Usage {
  rows: number;
  /** Serialized: what tasks send and receive. */
  bytes: number;
  /** As the engine holds the values, which may be compressed or binary. Without indexes and row overhead. */
  storedBytes: number;
  /** Rows above the 48 KB guideline. */
  large: number;
}

export interface NamedUsage extends Usage {
  dagId: string;
  taskId?: string;
  key?: string;
}

export interface DayUsage extends Usage {
  /** The day in UTC on which the values were pushed. */
  day: string;
}

export interface LargeValue extends XcomRow {
  storedBytes: number;
}

export interface StorageFacts {
  /** The most that one value can hold here, and what sets that. */
  limit: { bytes: number; cause: string };
  /** The XCom tables with their indexes and free space; null where the engine does not tell. */
  diskBytes: number | null;
  storedSizeIsExact: boolean;
  keepsEarlierTries: boolean;
}

export interface StorageReport extends StorageFacts {
  estimated: boolean;
  /** What was read. */
  counted: { runs: number; rows: number };
  total: Usage;
  /** Largest first, as are the next three, of which only the top is given. */
  dags: NamedUsage[];
  tasks: NamedUsage[];
  keys: NamedUsage[];
  largest: LargeValue[];
  /** Oldest first. */
  days: DayUsage[];
}

/** One line of an exact count. `progress` runs from 0 to 1. */
export type CountStep = { progress: number; rows: number } | { report: StorageReport };

export const LARGEST_LISTED = 20;

/** The page shows a quick estimate at once, and then a finer one. */
export const SAMPLE_ROWS = { quick: 2000, fine: 50_000 };
