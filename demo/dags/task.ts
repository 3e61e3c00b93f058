import type { PullCall } from "@/lib/airflow/pull-call";
import type { Value } from "@/lib/values/tree";

export interface TaskContext {
  /** The DAG's parameters with the run's conf laid over them. */
  params: Value;
  /** The logical date, or when the run was triggered if it has none. */
  runDate: Date;
  tryNumber: number;
  /** A folder for files that a task writes. */
  filesDir: string;
  print(text: string): void;
  push(key: string, value: Value): Promise<void>;
  pull(args: PullCall, fallback?: Value): Promise<Value>;
}

type Awaitable<T> = T | Promise<T>;

export interface PythonTask {
  /** The XCom that TaskFlow passes in, as an argument or, with `expandAs`, one item to each mapped task. */
  input?: { taskId: string; key?: string; expandAs?: string };
  /** `show_return_value_in_logs=False` */
  quiet?: boolean;
  run(context: TaskContext, input: Value): Awaitable<Value | undefined> | Awaitable<void>;
}

export interface BashTask {
  /** Renders the command, which is `echo`s joined by semicolons. No shell is started. */
  bash(context: TaskContext): Awaitable<string>;
}

/** What each task does, by task id. Order, retries and the rest come from the DAG as Airflow serialized it. */
export type DagTasks = Record<string, PythonTask | BashTask>;
