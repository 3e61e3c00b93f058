import type { RunRef } from "@/lib/airflow/xcom";
import type { Outcome } from "@/lib/errors";

/** The code of a trigger that Airflow may or may not have carried out. */
export const UNCONFIRMED = "trigger_unconfirmed";

export interface Submission extends RunRef {
  conf: string;
  logicalDate?: string;
  unpause: boolean;
  /** This run id was sent before, and no answer came. */
  repeated: boolean;
}

export interface Triggered {
  run: RunRef;
  /** To be read before moving on to the run. */
  warning?: string;
}

export interface TriggerActions {
  trigger(submission: Submission): Promise<Outcome<Triggered>>;
  unpause(dagId: string): Promise<Outcome<void>>;
}

/**
 * A run id in Airflow's own style, chosen before sending so that the run can be looked for if the answer is lost.
 * Random microseconds keep two triggers in one millisecond apart.
 */
export function newRunId(now = new Date()): string {
  const microseconds = String(Math.floor(Math.random() * 1000)).padStart(3, "0");
  return `manual__${now.toISOString().replace("Z", `${microseconds}+00:00`)}`;
}
