import type { DagDefinition } from "@/lib/airflow/definition";
import type { TaskState, XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import type { Candidate, PullLookup } from "@/lib/pull/types";
import type { Source } from "@/lib/source";
import type { Value } from "@/lib/values/tree";

export type StoredXcom = XcomRow & Candidate;
export type Caller = RunRef & TaskState;

/** A look-up for all of a task's XComs stops here. */
export const MAX_LOOKED_UP = 200;
export const MAX_ITEMS = 100;

/** What the tester asks of a source. */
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
  pushes: Source["keys"];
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
