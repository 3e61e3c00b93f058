import { AppError } from "@/lib/errors";
import { DAG_TASKS } from "../dags";
import type { BashTask, PythonTask } from "../dags/task";
import recorded from "../fixtures/airflow.json" with { type: "json" };

/** Airflow leaves out a field that has its default. */
interface SerializedTask {
  task_id: string;
  task_type: string;
  _task_module: string;
  downstream_task_ids?: string[];
  retries?: number;
  /** In seconds. */
  retry_delay?: number;
  multiple_outputs?: boolean;
  do_xcom_push?: boolean;
  _is_mapped?: boolean;
  _can_skip_downstream?: boolean;
}

export interface TaskDefinition extends SerializedTask {
  upstream: string[];
  body: PythonTask | BashTask;
}

export type DagDefinition = (typeof recorded.dags)[number] & {
  /** Each after those upstream of it. */
  tasks: TaskDefinition[];
};

function define(dag: (typeof recorded.dags)[number]): DagDefinition {
  const document: { dag: { tasks: { __var: SerializedTask }[] } } = JSON.parse(dag.document);
  const serialized = document.dag.tasks.map((task) => task.__var);
  const tasks = new Map<string, TaskDefinition>();
  const visit = (task: SerializedTask) => {
    const upstream = serialized.filter((other) => other.downstream_task_ids?.includes(task.task_id));
    upstream.forEach(visit);
    const body = DAG_TASKS[dag.dagId]?.[task.task_id];
    if (!body) throw new Error(`${dag.dagId}.${task.task_id} has no twin in demo/dags.`);
    tasks.set(task.task_id, { ...task, body, upstream: upstream.map((other) => other.task_id) });
  };
  serialized.forEach(visit);
  return { ...dag, tasks: [...tasks.values()] };
}

export const { airflowVersion: AIRFLOW_VERSION, logTemplate: LOG_TEMPLATE } = recorded;
export const DAGS = recorded.dags.map(define);

export function findDag(dagId: string): DagDefinition {
  const dag = DAGS.find((known) => known.dagId === dagId);
  if (dag) return dag;
  throw new AppError("no_such_dag", `The demo has no DAG named ${dagId}. It runs only the examples.`, 404);
}
