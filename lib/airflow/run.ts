import { AppError } from "../errors";
import type { TaskState, TaskSummary } from "./models";
import type { RunRef } from "./xcom";
import { UNMAPPED } from "./xcom";

export const runHasEnded = ({ state }: { state: string }) => state === "success" || state === "failed";

export function taskLabel({
  taskId,
  mapIndex,
  iteration,
}: Pick<TaskState, "taskId" | "mapIndex" | "iteration">): string {
  return `${taskId}${mapIndex >= 0 ? `[${mapIndex}]` : ""}${iteration === null ? "" : ` (iteration ${iteration})`}`;
}

export const stateName = (state: string | null) => state?.replaceAll("_", " ") ?? "no state";

export const withoutInstances = (taskId: string): TaskSummary => ({
  taskId,
  operator: null,
  states: [],
  instances: 0,
  lastIndex: UNMAPPED,
  iterations: null,
  tryNumber: 0,
  keys: [],
  keyCount: 0,
});

/** Of a run's conf. It is below the size that Next accepts for a server action. */
export const MAX_CONF_BYTES = 500_000;

export const confTooLarge = () =>
  new AppError("bad_conf", "That run's conf is over 500 KB, too large for this form.", 413);

export function noSuchRun({ dagId, runId }: RunRef): AppError {
  const message = `There is no run ${runId} of ${dagId}. If it was just triggered and --database-url is given, check that --airflow-url names the same Airflow.`;
  return new AppError("no_such_run", message, 404);
}

const BY_URGENCY = [
  "failed",
  "up_for_retry",
  "running",
  "upstream_failed",
  undefined,
  "success",
  "skipped",
  "removed",
];

/** Lowest for the state that most needs a look. */
export const urgency = (state: string | null) =>
  BY_URGENCY.indexOf(BY_URGENCY.find((known) => known === state));

/** How much of a task's XComs its summary holds. */
export const KEYS_PER_TASK = 3;
export const RANGES_PER_TASK = 4;
export const KEY_PREVIEW_LENGTH = 80;
