import type { TaskArguments } from "@/lib/airflow/arguments";
import { argumentsIn, placedXcom, xcomPlace } from "@/lib/airflow/arguments";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { computed, constantOf } from "@/lib/python/constants";
import { argumentsOf, calledName, parseExpression } from "@/lib/python/syntax";
import type { Value } from "@/lib/values/tree";
import { field, isContainer, itemsOf, sequence, stringOf } from "@/lib/values/tree";
import { generatedXcom, REPR } from "./references";

/** Airflow 2 stores arguments that JSON cannot hold as Python prints them. */
function printed(text: string): Value {
  const python = text.replace(REPR, (_, taskId, key = `"${RETURN_KEY}"`) => `XComArg("${taskId}", ${key})`);
  return constantOf(parseExpression(python), (node) => {
    const [taskId, key] =
      calledName(node) === "XComArg" ? (argumentsOf(node) ?? []).map(({ value }) => constantOf(value)) : [];
    return typeof taskId === "string" && typeof key === "string" ? xcomPlace(taskId, key) : undefined;
  });
}

function stored(value: Value, dagId: string): Value {
  const [type, inner = null] = [field(value, "__type"), field(value, "__var")];
  if (type === "xcomref") {
    const taskId = stringOf(field(inner, "task_id"));
    return taskId ? xcomPlace(taskId, stringOf(field(inner, "key")) ?? RETURN_KEY) : computed("");
  }
  if (type === "dict") return stored(inner, dagId);
  if (type === "tuple" || type === "set") return sequence(type, itemsOf(stored(inner, dagId)));
  if (typeof type === "string") return computed("");
  if (isContainer(value)) return { ...value, items: value.items.map((item) => stored(item, dagId)) };
  if (typeof value !== "string") return value;
  const xcom = generatedXcom(value, dagId);
  if (xcom) return xcomPlace(xcom.taskId, xcom.key);
  return /^(MappedArgument|DagParam|<.*>$)/.test(value) ? computed(value) : value;
}

/** From a serialized task's `op_args`, `op_kwargs` and expansion. Undefined where Airflow cut them short. */
export function storedArguments(
  dagId: string,
  args: Value | undefined,
  kwargs: Value | undefined,
  expansion: Value | undefined,
): TaskArguments | undefined {
  const whole = (value: Value | undefined) =>
    typeof value === "string" ? printed(value) : value ? stored(value, dagId) : sequence("list", []);

  const [byPlace, byName, over] = [whole(args), whole(kwargs), whole(field(expansion, "value"))];
  if (
    (args === undefined && kwargs === undefined) ||
    [byPlace, byName].some((part) => !isContainer(part) || placedXcom(part))
  )
    return undefined;
  return {
    given: [...argumentsIn(byPlace), ...argumentsIn(byName)],
    expanded: field(expansion, "type") === "list-of-dicts" ? [{ value: over }] : argumentsIn(over),
  };
}
