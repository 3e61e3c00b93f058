import type { PullCall } from "../airflow/pull-call";
import type { Literal } from "./literals";

/** In the order in which a call is written. */
export const ARGUMENT_NAMES = {
  taskIds: "task_ids",
  key: "key",
  dagId: "dag_id",
  runId: "run_id",
  mapIndexes: "map_indexes",
  includePriorDates: "include_prior_dates",
  fallback: "default",
} as const;

export function literalText(value: Literal): string {
  if (Array.isArray(value)) return `[${value.map(literalText).join(", ")}]`;
  if (typeof value === "boolean") return value ? "True" : "False";
  return value === null ? "None" : JSON.stringify(value);
}

export function callText(call: PullCall): string {
  const written = Object.entries(ARGUMENT_NAMES).flatMap(([property, name]) => {
    const value = call[property as keyof typeof ARGUMENT_NAMES];
    return value === undefined ? [] : `${name}=${property === "fallback" ? value : literalText(value)}`;
  });
  return `ti.xcom_pull(${written.join(", ")})${(call.subscripts ?? []).map((step) => `[${literalText(step)}]`).join("")}`;
}
