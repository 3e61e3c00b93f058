export const UNMAPPED = -1;

/** The key under which Airflow pushes what a task returns. */
export const RETURN_KEY = "return_value";

export interface RunRef {
  dagId: string;
  runId: string;
}

export interface TaskRef extends RunRef {
  taskId: string;
  mapIndex: number;
}

/** What a grid cell says about a value. */
export interface ValueSummary {
  /** Python's name for the type. */
  type: string;
  /** One masked line. */
  preview: string;
}

export interface XcomRow extends TaskRef, ValueSummary {
  /** Opaque and safe in a URL. */
  id: string;
  /** What `map_index_template` calls its map index. */
  mapName: string | null;
  key: string;
  /** ISO 8601 in UTC, with microseconds, like every time the database layer returns. */
  timestamp: string;
  logicalDate: string | null;
  /** The length of the serialized value, or its stored size when `bytesEstimated`. */
  bytes: number;
  bytesEstimated: boolean;
  /** Airflow's own bookkeeping rather than a task's result. */
  internal: boolean;
  /** The loop iteration that pushed it (Airflow 3.4). */
  iteration: number | null;
  /** The try that pushed it, when that is no longer the current one (Airflow 3.4). */
  earlierTry: number | null;
  /** The task attempt that owns it, where coordinates alone do not name one (Airflow 3.4). */
  attemptId: string | null;
}
