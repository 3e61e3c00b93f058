import type { Value } from "../values/tree";
import type { Reference } from "./models";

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

/** By task id. */
export type DagDefinition = Map<string, TaskDefinition>;

/** Which stored definition is used for a run. `api` is the latest, without what its tasks pull. */
export const DEFINITION_SOURCES = ["ran", "mixed", "latest", "api", "missing"] as const;
export type DefinitionSource = (typeof DEFINITION_SOURCES)[number];

export interface Param {
  name: string;
  /** Its default. An atom of type `arg_not_set` where it has none. */
  value: Value;
  description?: string;
  /** JSON Schema, with Airflow's additions. */
  schema: Value;
}

/** Whether `from` must end before `to` starts. */
export function isUpstream(definition: DagDefinition, from: string, to: string): boolean {
  const reached = new Set(definition.get(from)?.downstream);
  for (const taskId of reached) {
    if (taskId === to) return true;
    for (const next of definition.get(taskId)?.downstream ?? []) reached.add(next);
  }
  return false;
}
