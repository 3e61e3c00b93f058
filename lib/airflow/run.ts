import type { AirflowSite } from "./links";
import type { RunRef } from "./xcom";

/** The current try of a task. */
export interface TaskState {
  taskId: string;
  mapIndex: number;
  /** What `map_index_template` calls that index. */
  mapName: string | null;
  /** Null until the scheduler gives it one. */
  state: string | null;
  tryNumber: number;
  operator: string | null;
  startDate: string | null;
  endDate: string | null;
  /** Both null before Airflow 3.4. */
  attemptId: string | null;
  iteration: number | null;
}

export interface RunWithTasks extends RunRef {
  state: string;
  logicalDate: string | null;
  /** When it may start. */
  runAfter: string;
  startDate: string | null;
  endDate: string | null;
  dagIsPaused: boolean;
  /** In the order they started, then by name. */
  tasks: TaskState[];
  /** The run has more tasks than are listed. */
  tasksCut: boolean;
  xcomCount: number;
}

/** The answer of `GET /api/run`. */
export interface RunAnswer extends RunWithTasks {
  site: AirflowSite | null;
  canTrigger: boolean;
}

export const runHasEnded = ({ state }: { state: string }) => state === "success" || state === "failed";

export function taskLabel({
  taskId,
  mapIndex,
  iteration,
}: Pick<TaskState, "taskId" | "mapIndex" | "iteration">): string {
  return `${taskId}${mapIndex >= 0 ? `[${mapIndex}]` : ""}${iteration === null ? "" : ` (iteration ${iteration})`}`;
}

export const stateName = (state: string | null) => state?.replaceAll("_", " ") ?? "no state";
