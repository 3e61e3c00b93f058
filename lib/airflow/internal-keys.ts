/** Under which `TriggerDagRunOperator` pushes the id of the run that it started. */
export const TRIGGER_KEY = "trigger_run_id";

/** Keys that Airflow itself writes, to steer scheduling or its own interface. */
export const INTERNAL_KEYS = [
  "skipmixin_key",
  "past_depends_met",
  TRIGGER_KEY,
  "trigger_logical_date_iso",
  "trigger_execution_date_iso",
  "pipeline_inlets",
  "pipeline_outlets",
];

export const INTERNAL_KEY_PREFIXES = ["_link_", "_airflow_loop_"];

export function isInternalKey(key: string): boolean {
  return INTERNAL_KEYS.includes(key) || INTERNAL_KEY_PREFIXES.some((prefix) => key.startsWith(prefix));
}
