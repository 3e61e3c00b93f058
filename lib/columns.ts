/** A field's name as a column: `extract/rows`, `extract:count`, `len(extract/totals)` or `(conf)/region`. */

import { RETURN_KEY } from "./airflow/xcom";
import { pointerStep, pointerSteps } from "./values/path";

export interface FieldPlace {
  /** Null for a run's conf. */
  taskId: string | null;
  key: string;
  /** A JSON Pointer. */
  path: string;
  /** It is the number of items there. */
  isLength: boolean;
}

export const CONF = { taskId: null, key: "conf" };
const CONF_NAME = "(conf)";

export function columnName({ taskId, key, path, isLength }: FieldPlace): string {
  const xcom =
    taskId === null ? CONF_NAME : key === RETURN_KEY ? taskId : `${taskId}:${pointerStep(key).slice(1)}`;
  return isLength ? `len(${xcom}${path})` : xcom + path;
}

export function placeOfColumn(column: string): FieldPlace {
  const inner = /^len\((.*)\)$/s.exec(column)?.[1];
  const [, name = "", key, path = ""] = /^([^:/]*)(?::([^/]*))?(.*)$/s.exec(inner ?? column) ?? [];
  const xcom =
    name === CONF_NAME
      ? CONF
      : { taskId: name, key: key === undefined ? RETURN_KEY : (pointerSteps(`/${key}`)[0] ?? "") };
  return { ...xcom, path, isLength: inner !== undefined };
}

/** Without its task, as a condition would spell it: `rows`, `scores.auc`, `len(totals)`. */
export function fieldLabel({ taskId, key, path, isLength }: FieldPlace): string {
  const steps = pointerSteps(path).map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`));
  const isNamed = taskId !== null && (key !== RETURN_KEY || !steps[0]?.startsWith("."));
  const label = isNamed ? key + steps.join("") : steps.join("").slice(1) || key;
  return isLength ? `len(${label})` : label;
}
