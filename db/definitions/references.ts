/** Airflow stores a reference to an XCom in three forms: a Python repr, a Jinja call, or an `xcomref` object. */

import type { Reference } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { findPullCalls } from "@/lib/pull/call";
import { readLiteral, unescaped } from "@/lib/pull/literals";
import { asList } from "@/lib/pull/search";
import { field, itemsOf, type Value } from "@/lib/values/tree";

const REPR = /XComArg\(<(?:Task|Mapped)\([^()]*\): ([^<>\s]+)>(?:, (\\*['"].{0,600}?['"]))?\)/g;
/** What an XComArg becomes as text, as opposed to a call that someone wrote. */
const GENERATED = /^\{\{ task_instance\.xcom_pull\(task_ids='[^']+', dag_id='[^']+', key='[^']*'\) \}\}$/;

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
  // Outside Jinja's brackets, a call is only text.
  const calls = /\{[{%]/.test(text) ? findPullCalls(text) : [];
  const templates = calls.flatMap(({ call, unread }) => {
    const elsewhere = (call.dagId ?? place.dagId) !== place.dagId || !!call.runId || unread.has("dag_id");
    return (asList(call.taskIds) ?? [null]).map((taskId): Reference => {
      if (taskId && !elsewhere && GENERATED.test(text)) return direct(place, taskId, call.key);
      const key = unread.has("key") ? null : call.key === undefined ? RETURN_KEY : call.key;
      const whole = unread.size === 0 ? { ...call, fallback: undefined } : undefined;
      return { taskId, key, via: "template", field: place.field, call: whole, elsewhere };
    });
  });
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
