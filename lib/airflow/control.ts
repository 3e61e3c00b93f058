import type { ErrorCode, Problem } from "../problem";
import type { RegionAddress } from "./links";
import type { Run } from "./models";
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

export type StartedRun = Pick<Run, "dagId" | "runId" | "startDate">;

export interface AirflowCheck {
  /** Null when the API was not found. */
  version: string | null;
  credentialsWork: boolean;
  problem: Problem | null;
}

export interface LogRequest {
  task: TaskRef;
  tryNumber: number;
  region: RegionAddress | null;
  /** More may be written. */
  live: boolean;
}

/** Bytes that can be read anywhere, so that cost follows the window and not the log. */
export interface LogBytes {
  size: number;
  read(start: number, end: number): Promise<Buffer>;
  close(): Promise<void>;
}

export interface RemoteLog {
  /** The caller closes them. */
  bytes: LogBytes;
  /** Where Airflow says it looked. */
  sources: string[];
}

/** Failures after which Airflow may or may not have acted on the request. */
export const UNANSWERED_CODES: ErrorCode[] = ["airflow_timeout", "airflow_cut_off", "airflow_failed"];

/** `json` is the text of one whole JSON value. */
export interface XcomWriter {
  refusals(): Promise<XcomRefusals>;
  /** Why this account may not do that to the DAG's XComs; null if it may. */
  forbids(action: XcomAction, dagId: string): Promise<string | null>;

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
  /** Throws unless the run is there, and is the one that started at this time. */
  requireRun(run: StartedRun): Promise<void>;
  unpause(dagId: string): Promise<void>;
  /** Asks afresh, changes nothing and never throws. */
  check(): Promise<AirflowCheck>;
  /** Absent where logs are only files. */
  log?(request: LogRequest, signal?: AbortSignal): Promise<RemoteLog>;
  xcoms: XcomWriter;
}
