import { type ParamChanges, withParams } from "../url";
import { type TaskRef, UNMAPPED } from "../xcom";

/** The query string that names a task's log, on `/logs` and in the API. */
export function logQuery({ dagId, runId, taskId, mapIndex }: TaskRef, extra: ParamChanges = {}): string {
  const map = mapIndex === UNMAPPED ? null : mapIndex;
  return withParams("", { dag: dagId, run: runId, task: taskId, map, ...extra }).slice(1);
}

export function logHref(task: TaskRef, extra?: ParamChanges): string {
  return `/logs?${logQuery(task, extra)}`;
}
