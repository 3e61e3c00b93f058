import { type ParamChanges, withParams } from "../url";
import { type RunRef, UNMAPPED } from "../xcom";

/** A run, a task of it, or one instance of that task. */
export interface RunAddress extends RunRef {
  taskId?: string;
  mapIndex?: number;
  iteration?: number | null;
}

export const addressParams = ({ dagId, runId, taskId, mapIndex, iteration }: RunAddress): ParamChanges => ({
  dag: dagId,
  run: runId,
  task: taskId,
  map: mapIndex === UNMAPPED ? null : mapIndex,
  iteration,
});

export const runHref = (address: RunAddress) => withParams("/run", addressParams(address));

export const pullHref = (caller: RunAddress, more?: ParamChanges) =>
  withParams("/pull", { ...addressParams(caller), ...more });

export const xcomHref = ({ dagId, runId, id }: RunRef & { id: string }) =>
  withParams("/", { dag: dagId, run: runId, xcom: id });
