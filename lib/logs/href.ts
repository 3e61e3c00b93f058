import { type TaskRef, UNMAPPED } from "../xcom";

type Extra = Record<string, string | number | null | undefined>;

/** The parameters that name a task's log, on `/logs` and in the API. Empty ones are left out. */
export function logParams(task: TaskRef, extra: Extra = {}): URLSearchParams {
  const map = task.mapIndex === UNMAPPED ? null : task.mapIndex;
  const entries = Object.entries({ dag: task.dagId, run: task.runId, task: task.taskId, map, ...extra });
  return new URLSearchParams(
    entries.filter(([, value]) => (value ?? "") !== "").map(([name, value]) => [name, String(value)]),
  );
}

export function logHref(task: TaskRef, extra?: Extra): string {
  return `/logs?${logParams(task, extra)}`;
}
