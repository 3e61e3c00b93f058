import { groupsOf } from "../groups";
import type { Value } from "../values/tree";
import type { TaskArguments } from "./arguments";
import type { Reference } from "./models";

export interface TaskDefinition {
  taskId: string;
  operator: string | null;
  downstream: string[];
  references: Reference[];
  /** Absent for a task that calls no function, and where they are not known. */
  arguments?: TaskArguments;
  /** Airflow cut a field short, so references may be missing. */
  truncated: boolean;
  /** False with `do_xcom_push=False`. */
  pushesResult: boolean;
  multipleOutputs: boolean;
  /** The ids of the loop and of the mapped task group around it. */
  loop: string | null;
  mappedGroup: string | null;
}

/** By task id. */
export type DagDefinition = Map<string, TaskDefinition>;

/** Which stored definition is used for a run. `api` is the latest, without what its tasks pull. */
export const DEFINITION_SOURCES = ["ran", "mixed", "latest", "api", "missing"] as const;
export type DefinitionSource = (typeof DEFINITION_SOURCES)[number];

/** The file that defines a DAG. */
export interface DagCode {
  text: string;
  /** Tells a DAG's versions apart. Airflow 3 makes a new one only when the tasks or their settings change. */
  version?: string;
  /** When Airflow last stored this text. Its API does not tell. */
  storedAt?: string;
}

export const MAX_CODE_LENGTH = 500_000;

export interface Param {
  name: string;
  /** Its default. An atom of type `arg_not_set` where it has none. */
  value: Value;
  description?: string;
  /** JSON Schema, with Airflow's additions. */
  schema: Value;
}

/** The tasks that start only once one of these has ended. With `wanted`, it looks no further than for those. */
export function downstreamOf(definition: DagDefinition, taskIds: string[], wanted?: string[]): Set<string> {
  const left = wanted && new Set(wanted);
  const reached = new Set(taskIds.flatMap((taskId) => definition.get(taskId)?.downstream ?? []));
  for (const taskId of reached) {
    if (left?.delete(taskId) && left.size === 0) break;
    for (const next of definition.get(taskId)?.downstream ?? []) reached.add(next);
  }
  return reached;
}

/** Whether `from` must end before `to` starts. */
export const isUpstream = (definition: DagDefinition, from: string, to: string) =>
  downstreamOf(definition, [from], [to]).has(to);

/** The tasks that must end before this one starts, the nearest first. */
export function upstreamOf(definition: DagDefinition, taskId: string, onlyNearest = false): string[] {
  const edges = [...definition.values()].flatMap((task) =>
    task.downstream.map((to) => ({ from: task.taskId, to })),
  );
  const into = groupsOf(edges, ({ to }) => to);
  const before = (one: string) => into.get(one)?.map(({ from }) => from) ?? [];
  const reached = new Set(before(taskId));
  for (const one of onlyNearest ? [] : reached) for (const earlier of before(one)) reached.add(earlier);
  return [...reached];
}
