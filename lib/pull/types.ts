import type { PullCall } from "../airflow/pull-call";
import type { RunRef, TaskRef } from "../airflow/xcom";

export interface Candidate extends TaskRef {
  key: string;
  /** The stored value is JSON's `null`. */
  isNone: boolean;
  /** Set for a task in a loop of Airflow 3.4. */
  iteration?: number | null;
}

export interface XcomQuery {
  dagId: string;
  /** One run, or every run whose date is at most `upTo`. */
  runs: { runId: string } | { upTo: string };
  /** Each of these four matches anything when left out. */
  taskIds?: string[];
  mapIndexes?: number[];
  key?: string;
  iteration?: number | null;
  limit?: number;
}

/** A run's date is its logical date, or on Airflow 3 its `run_after` when it has none. */
export interface PullLookup<X extends Candidate> {
  /** The runs with this id, in any DAG. */
  runsWithId(runId: string): Promise<(RunRef & { date: string })[]>;
  /** XComs of current tries, in Airflow's order: `logical_date desc, timestamp desc`. */
  xcoms(query: XcomQuery): Promise<X[]>;
}

/** An XCom's value, the call's `default`, or `None` whatever the default is. */
export type Pulled<X> = { from: "xcom"; xcom: X } | { from: "default" } | { from: "none" };

export type PullResult<X> =
  | { shape: "scalar"; item: Pulled<X> }
  | {
      shape: "list";
      items: Pulled<X>[];
      /** A sequence that queries when read, not a `list`: on Airflow 2, and of a loop's values. */
      lazy: boolean;
      /** False when Airflow's `order by` leaves some items in whatever order the database gives. */
      ordered: boolean;
    }
  | { shape: "error"; message: string };

export interface PullRequest<X extends Candidate> {
  /** Such as `3.1.8`. */
  version: string;
  caller: TaskRef & { iteration?: number | null };
  args: PullCall;
  lookup: PullLookup<X>;
  /** The loop around a task of the caller's DAG (Airflow 3.4). */
  loopOf?(taskId: string): string | null | undefined;
}
