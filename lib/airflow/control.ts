import type { RunRef, TaskRef } from "./xcom";

export interface TriggerRequest {
  dagId: string;
  /** The text of a JSON object. It stays text all the way, so that large integers and `1.0` arrive exact. */
  conf: string;
  /** Left out, the runner names the run. The trigger form always sends one. */
  runId?: string;
  /** ISO 8601 in UTC. */
  logicalDate?: string;
}

export interface XcomAddress extends TaskRef {
  key: string;
  /** Inside a loop (Airflow 3.4), where the map index does not tell iterations apart. */
  region?: { id: string; index: number };
}

/** Why values cannot be written as they are, or deleted; null where they can. */
export interface XcomRefusals {
  write: string | null;
  delete: string | null;
}

export type XcomAction = "add" | "edit" | "delete";

export interface StartedRun extends RunRef {
  startDate: string | null;
}

/** `json` is the text of one whole JSON value. */
export interface XcomWriter {
  refusals(): Promise<XcomRefusals>;
  /** Why this account may not do that to the DAG's XComs; null if it may. */
  forbids(action: XcomAction, dagId: string): Promise<string | null>;
  /** Throws unless the run is there, and is the one that started at this time. */
  requireRun(run: StartedRun): Promise<void>;
  add(at: XcomAddress, json: string): Promise<void>;
  edit(at: XcomAddress, json: string): Promise<void>;
  delete(at: XcomAddress): Promise<void>;
}

/**
 * What the product asks of whatever runs DAGs: Airflow's REST API or the demo runner.
 * A refusal is an `AppError` in the runner's own words: 404 for an unknown DAG, 400 for a bad conf or run id,
 * 409 for a run id or logical date that is taken.
 */
export interface AirflowControl {
  /** Airflow's version, such as `3.1.8`. */
  version(): Promise<string>;
  /** Resolves once the run exists, not when it ends. */
  trigger(request: TriggerRequest): Promise<RunRef>;
  runExists(run: RunRef): Promise<boolean>;
  unpause(dagId: string): Promise<void>;
  xcoms: XcomWriter;
}
