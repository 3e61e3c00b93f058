import type { XcomRow } from "./airflow/models";
import { type RunRef, type TaskRef, UNMAPPED } from "./airflow/xcom";
import { type ParamChanges, withParams } from "./url";

/** A run, a task of it, or one instance of that task. */
export interface RunAddress extends RunRef {
  taskId?: string;
  mapIndex?: number;
  iteration?: number | null;
}

const mapParam = (mapIndex?: number) => (mapIndex === UNMAPPED ? null : mapIndex);

export const addressParams = ({ dagId, runId, taskId, mapIndex, iteration }: RunAddress): ParamChanges => ({
  dag: dagId,
  run: runId,
  task: taskId,
  map: mapParam(mapIndex),
  iteration,
});

export const runGridHref = ({ dagId, runId }: RunRef, more?: ParamChanges) =>
  withParams("/", { dag: dagId, run: runId, ...more });

/** The grid on this XCom's run, with its panel open. */
export const xcomHref = (row: RunRef & { id: string }) => runGridHref(row, { xcom: row.id });

export const runHref = (address: RunAddress) => withParams("/run", addressParams(address));

export const pullHref = (caller: RunAddress, more?: ParamChanges) =>
  withParams("/pull", { ...addressParams(caller), ...more });

/** The tester on a call that reads this XCom. The page picks the caller. */
export const pullOfHref = ({ dagId, runId, taskId, key, mapIndex }: XcomRow) =>
  pullHref({ dagId, runId }, { task_ids: taskId, key, map_indexes: mapParam(mapIndex) });

/** What names a task's log, on `/logs` and in the API. */
export const logParams = ({ dagId, runId, taskId, mapIndex }: TaskRef) =>
  addressParams({ dagId, runId, taskId, mapIndex });

export const logHref = (task: TaskRef, more?: ParamChanges) =>
  withParams("/logs", { ...logParams(task), ...more });

export const seriesParams = ({ dagId, taskId, key, mapIndex }: XcomRow) => ({
  dag: dagId,
  task: taskId,
  key,
  map: mapParam(mapIndex),
});

export const historyHref = (row: XcomRow) => withParams("/history", seriesParams(row));

export const diffHref = (before: string, after: string) => withParams("/diff", { before, after });

export const dagHref = (dagId: string, more?: ParamChanges) => withParams("/dag", { dag: dagId, ...more });

/** Leads to the page for an address of Airflow's. */
export const openHref = (url: string) => withParams("/open", { url });
