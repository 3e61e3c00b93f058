/** Airflow stores a reference to an XCom in three forms: a Python repr, a Jinja call, or an `xcomref` object. */

import type { Reference } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { readLiteral } from "@/lib/pull/literals";
import { pullsInTemplate, referencesOfCall } from "@/lib/pull/references";
import { unescaped } from "@/lib/python/escapes";
import { field, itemsOf, type Value } from "@/lib/values/tree";

export const REPR = /XComArg\(<(?:Task|Mapped)\([^()]*\): ([^<>\s]+)>(?:, (\\*['"].{0,600}?['"]))?\)/g;
/** What an XComArg becomes as text, as opposed to a call that someone wrote. */
const GENERATED =
  /^\{\{ task_instance\.xcom_pull\(task_ids='([^']+)', dag_id='([^']+)', key='([^']*)'\) \}\}$/;

export function generatedXcom(text: string, dagId: string): { taskId: string; key: string } | undefined {
  const [, taskId, ofDag, key = ""] = GENERATED.exec(text) ?? [];
  return taskId && ofDag === dagId ? { taskId, key } : undefined;
}

interface Spot {
  dagId: string;
  field: string;
  expands: boolean;
}

const direct = (place: Spot, taskId: string, key: unknown): Reference => ({
  taskId,
  key: typeof key === "string" ? key : RETURN_KEY,
  via: place.expands ? "expand" : "argument",
  field: place.field,
  elsewhere: false,
});

function inText(text: string, place: Spot): Reference[] {
  const reprs = [...text.matchAll(REPR)].map(([, taskId = "", key = ""]) =>
    direct(place, taskId, readLiteral(key.startsWith("\\") ? unescaped(key) : key)),
  );
  const generated = generatedXcom(text, place.dagId);
  if (generated) return [direct(place, generated.taskId, generated.key)];
  const templates = pullsInTemplate(text).flatMap((read) =>
    referencesOfCall(read, place.dagId, {
      via: "template",
      field: place.field,
    }),
  );
  return [...reprs, ...templates];
}

/** `map`, `zip` and `concat` hold their inner references without a wrapper. */
function inXcomRef(value: Value | undefined, place: Spot): Reference[] {
  const taskId = field(value, "task_id");
  if (typeof taskId === "string") return [direct(place, taskId, field(value, "key"))];
  return itemsOf(value).flatMap((item) => inXcomRef(item, place));
}

export function findReferences(value: Value | undefined, place: Spot): Reference[] {
  if (typeof value === "string") return inText(value, place);
  if (field(value, "__type") === "xcomref") return inXcomRef(field(value, "__var"), place);
  return itemsOf(value).flatMap((item) => findReferences(item, place));
}
