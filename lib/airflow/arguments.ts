import type { Value } from "../values/tree";
import { isContainer, isMapping, itemsOf } from "../values/tree";

/** What a Python task's function is called with. A value may hold XComs, and parts that are `computed`. */
export interface TaskArguments {
  /** In order. Those given by place have no name. */
  given: { name?: string; value: Value }[];
  /** What a mapped task is expanded over. With `expand_kwargs` there is no name. */
  expanded: { name?: string; value: Value }[];
}

/** Stands in an argument where Airflow puts an XCom. */
export const xcomPlace = (taskId: string, key: string): Value => ({
  kind: "call",
  className: "XComArg",
  items: [taskId, key],
});

export function placedXcom(value: Value | undefined): { taskId: string; key: string } | undefined {
  if (!isContainer(value) || value.kind !== "call") return undefined;
  return { taskId: String(value.items[0]), key: String(value.items[1]) };
}

export const xcomsPlacedIn = (value: Value): { taskId: string; key: string }[] =>
  [placedXcom(value) ?? itemsOf(value).flatMap(xcomsPlacedIn)].flat();

/** The items of a list go by place, and those of a dict by name. */
export const argumentsIn = (value: Value): TaskArguments["given"] =>
  itemsOf(value).map((item, at) => ({
    name: isMapping(value) ? String(value.keys[at]) : undefined,
    value: item,
  }));
