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

/** The type and preview of a row whose value is on its way, and of one whose value is not fetched for a list. */
export const PENDING = { type: "pending", preview: "…" };
export const UNREAD = { type: "unread", preview: "Large value: open it to read" };

export const isPending = ({ type }: { type: string }) => type === PENDING.type;

/** Nothing of its value has been read: it is pending, or Airflow's API could not give it. */
export const lacksValue = (row: { bytes: number; bytesEstimated: boolean }) =>
  row.bytes === 0 && row.bytesEstimated;

export const hasType = ({ type }: { type: string }) => type !== PENDING.type && type !== UNREAD.type;
