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
