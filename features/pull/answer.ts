import type { DagDefinition } from "@/db/definitions/tasks";
import type { TaskState } from "@/lib/airflow/run";
import type { RunRef, XcomRow } from "@/lib/airflow/xcom";
import type { PullCall } from "@/lib/pull/call";
import type { Candidate, PullLookup } from "@/lib/pull/types";
import type { Value } from "@/lib/values/tree";

export type StoredXcom = XcomRow & Candidate;
export type Caller = RunRef & TaskState;

/** A look-up for all of a task's XComs stops here. */
export const MAX_LOOKED_UP = 200;
export const MAX_ITEMS = 100;

export interface AirflowVersion {
  number: string;
  source: "api" | "demo" | "chosen" | "inferred";
  /** The releases that an inferred version stands for. */
  range?: string;
}

/** What the tester asks of the database. */
export interface PullFacts {
  /** What the caller can read: now, or of what had been pushed by some time. Never its own result. */
  lookup(until?: string, ownLateKeys?: string[]): PullLookup<StoredXcom>;
  /** Undefined when there is no such run. */
  run(run: RunRef): Promise<{ definition: DagDefinition; taskIds: string[] } | undefined>;
  /** The first `MAX_LOOKED_UP` current tries of a task. */
  instances(
    run: RunRef,
    taskId: string,
    only: { mapIndex?: number; iteration?: number | null },
  ): Promise<TaskState[]>;
  /** Which tasks pushed which keys. */
  pushes(run: RunRef, only: { taskId?: string; key?: string }): Promise<{ taskId: string; key: string }[]>;
  /** The earlier try that pushed it. Only Airflow 3.4 keeps that, and not from before an upgrade. */
  earlierTry(run: RunRef, task: TaskState, key: string): Promise<number | "none" | "unknown">;
  /** Masked. Undefined when it is too large to decode here, or damaged. */
  value(row: XcomRow): Promise<Value | undefined>;
  /** The same for what the caller returned. */
  ownResult(): Promise<Value | undefined>;
  /** What the task's log says that its function returned, where the viewer may read a log that says so. */
  loggedResult(run: RunRef, task: TaskState): Promise<"None" | "a value" | undefined>;
  /** In any run, looked for briefly. */
  newest(only: { dagId?: string; taskId?: string; key: string }): Promise<XcomRow | undefined>;
}

export type FindingCode =
  | "refused"
  | "empty_list"
  | "no_task_named"
  | "no_such_run"
  | "no_such_task"
  | "task_near_miss"
  | "group_prefix"
  | "key_near_miss"
  | "no_such_key"
  | "other_key"
  | "other_task"
  | "no_such_index"
  | "index_gaps"
  | "pushed_none"
  | "returned_none"
  | "no_result"
  | "branch"
  | "placeholder"
  | "key_as_dag_id"
  | "subscript"
  | "own_push"
  | "push_disabled"
  | "skipped"
  | "failed"
  | "not_finished"
  | "own_result"
  | "erased_by_retry"
  | "elsewhere"
  | "not_upstream"
  | "pushed_later"
  | "default_ignored";

export interface Finding {
  code: FindingCode;
  message: string;
  /** A call that has been resolved, and what it returns. */
  fix?: { call: string; returns: string };
}

export interface Returned {
  shape: "scalar" | "list" | "error";
  /** One line, after any subscripts. */
  text: string;
  /** `row` is null where None or the default stands in. */
  items: { row: XcomRow | null; text: string }[];
  /** There are more items than these. */
  cut: boolean;
  lazy: boolean;
  ordered: boolean;
}

/** The answer of `GET /api/pull`. */
export interface PullAnswer {
  /** The XComs that the call reads, in the order it returns them. */
  rows: XcomRow[];
  reason: string;
  findings: Finding[];
  returns: Returned;
  /** Without what was pushed after the caller ended. Null when that changes nothing. */
  whenItRan: Returned | null;
  call: string;
  arguments: PullCall;
  version: AirflowVersion;
}
