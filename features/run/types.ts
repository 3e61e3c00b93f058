import type { TaskState } from "@/lib/airflow/run";
import type { RunRef, XcomRow } from "@/lib/airflow/xcom";
import type { PullCall } from "@/lib/pull/call";

/** A place in a task's definition that reads an XCom. */
export interface Reference {
  /** Null when the call names no task, or works its name out as it runs. */
  taskId: string | null;
  /** Null for any key, or one that is worked out as it runs. */
  key: string | null;
  via: "argument" | "template" | "expand";
  field: string;
  /** A template's call, when all of its arguments are written out. */
  call?: PullCall;
  /** It reads another DAG or run. */
  elsewhere: boolean;
  /** It is all that the task is mapped over, as it is, so that a map index is a place in it. */
  indexed?: true;
}

export interface TaskDefinition {
  taskId: string;
  operator: string | null;
  downstream: string[];
  references: Reference[];
  /** Airflow cut a field short, so references may be missing. */
  truncated: boolean;
  /** False with `do_xcom_push=False`. */
  pushesResult: boolean;
  multipleOutputs: boolean;
  /** The ids of the loop and of the mapped task group around it. */
  loop: string | null;
  mappedGroup: string | null;
}

interface KeySummary {
  key: string;
  count: number;
  lastIndex: number;
  /** Of a task with one instance. */
  preview?: string;
}

/** All the instances of a task in a run. */
export interface TaskSummary {
  taskId: string;
  operator: string | null;
  /** The state that most needs a look comes first. */
  states: { state: string | null; count: number }[];
  instances: number;
  /** -1 unless it is mapped. */
  lastIndex: number;
  iterations: { first: number; last: number } | null;
  tryNumber: number;
  /** The first few, out of `keyCount`. */
  keys: KeySummary[];
  keyCount: number;
  /** The map indexes that hold no value under the task's first key. `ranges` is a start of them. */
  gaps?: { key: string; count: number; ranges: [from: number, to: number][] };
}

export interface FlowEdge {
  from: string;
  to: string;
  /** Empty where the definition names no pull. The task's code may still make one. */
  labels: string[];
  /** False when nothing makes `from` run first. */
  ordered: boolean;
}

export interface RunFacts extends RunRef {
  state: string;
  runType: string;
  logicalDate: string | null;
  runAfter: string;
  startDate: string | null;
  endDate: string | null;
}

/** Which stored definition the edges come from. */
export type DefinitionSource = "ran" | "mixed" | "latest" | "missing";

export interface RunFlow extends RunFacts {
  /** Each after those upstream of it. */
  tasks: TaskSummary[];
  tasksCut: boolean;
  edges: FlowEdge[];
  source: DefinitionSource;
}

export interface TaskInput extends Reference {
  /** The first XComs that it names. Null where only the pull tester can tell. */
  rows: XcomRow[] | null;
  more: boolean;
  /** The item of a mapped input that this instance was given. `path` is a JSON Pointer. */
  received?: { row: XcomRow; path: string; preview: string };
}

export interface TaskDetail {
  /** Null when the run has no such instance. */
  instance: TaskState | null;
  /** The page of map indexes around it, each with its first XCom. */
  indexes: { mapIndex: number; mapName: string | null; state: string | null; row: XcomRow | null }[];
  inputs: TaskInput[];
  inputsIncomplete: boolean;
  outputs: XcomRow[];
  moreOutputs: boolean;
  /** Masked. Null when Airflow keeps none. */
  rendered: { name: string; text: string }[] | null;
}

export interface RunList {
  /** `xcoms` stops counting one past `MAX_COUNTED_XCOMS`. */
  rows: (RunFacts & { xcoms: number })[];
  next: number | null;
}

export interface DagList {
  rows: { dagId: string; isPaused: boolean; isStale: boolean }[];
  next: string | null;
}

export const MAX_COUNTED_XCOMS = 999;
export const INDEXES_PER_PAGE = 50;
