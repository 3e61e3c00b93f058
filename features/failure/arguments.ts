import pLimit from "p-limit";
import { placedXcom } from "@/lib/airflow/arguments";
import { constantOf, holdsComputed } from "@/lib/python/constants";
import { parseExpression } from "@/lib/python/syntax";
import type { Value } from "@/lib/values/tree";
import { field, isContainer, isMapping, itemsOf, stringOf } from "@/lib/values/tree";
import { expandedItem } from "../run/inputs";
import type { Reception } from "./reception";

/** One argument of a task's function, as the task got it. */
export interface Given {
  /** Absent where its place is known, but not its name. */
  name?: string;
  /** Undefined where it is not known. */
  value: Value | undefined;
  isRendered: boolean;
}

/** With each XCom in its place. Undefined if any part is not known. */
async function filled(reception: Reception, value: Value): Promise<Value | undefined> {
  const xcom = placedXcom(value);
  if (xcom) return (await reception.argument(xcom)).value;
  if (!isContainer(value))
    return holdsComputed(value) || /\{[{%]/.test(stringOf(value) ?? "") ? undefined : value;
  const items = await pLimit(1).map(value.items, (item) => filled(reception, item));
  return items.every((item) => item !== undefined) ? { ...value, items } : undefined;
}

async function ownItem(reception: Reception, over: Value): Promise<Value | undefined> {
  const xcom = placedXcom(over);
  return xcom
    ? (await reception.item(xcom)).value
    : expandedItem(await filled(reception, over), reception.task.mapIndex)?.value;
}

/** Rendered fields are JSON, or Python's `repr` where JSON would not do. Airflow cuts long ones short. */
function renderedPart(rendered: Value | undefined, name: string): Value | undefined {
  const part = field(rendered, name);
  return typeof part === "string" ? constantOf(parseExpression(part)) : part;
}

/** From the XComs where the definition tells which they are, and else from the rendered fields. Not masked. */
export async function argumentsGiven(reception: Reception, rendered: Value | undefined): Promise<Given[]> {
  const { dag, task } = reception;
  const [defined, callable] = [
    dag.definition.get(task.taskId)?.arguments,
    dag.file?.task(dag.dagId, task.taskId)?.callable,
  ];
  const [byPlace, byName] = [itemsOf(renderedPart(rendered, "op_args")), renderedPart(rendered, "op_kwargs")];
  const entriesOf = (value: Value | undefined) =>
    isMapping(value)
      ? value.keys.map((key, at) => ({ name: String(key), value: value.items[at] ?? null }))
      : [];

  const exact: { name?: string; value: Value | undefined }[] = await pLimit(1).map(
    defined?.given ?? [],
    async ({ name, value }) => ({ name, value: await filled(reception, value) }),
  );
  for (const { name, value: over } of defined?.expanded ?? []) {
    // With several, which item of each an index has is left to the rendered fields.
    const value = defined?.expanded.length === 1 ? await ownItem(reception, over) : undefined;
    exact.push(...(name ? [{ name, value }] : entriesOf(value)));
  }

  const either = (value: Value | undefined, other: Value | undefined) => {
    const isUsable =
      other !== undefined &&
      !holdsComputed(other) &&
      !/^(Lazy\w*Sequence\(|Truncated\.)/.test(stringOf(other) ?? "");
    return value === undefined && isUsable
      ? { value: other, isRendered: true }
      : { value, isRendered: false };
  };
  const parameters = callable?.parameters ?? [];
  const names = parameters
    .slice(
      0,
      [...parameters, { stars: "*" }].findIndex(({ stars }) => stars),
    )
    .filter(({ name }) => name);
  const places = defined
    ? exact.filter(({ name }) => !name).map(({ value }) => value)
    : byPlace.map(() => undefined);
  const named = new Set([...exact, ...entriesOf(byName)].flatMap(({ name }) => name ?? []));
  return [
    ...places.map((value, at) => ({ name: names[at]?.name, ...either(value, byPlace[at]) })),
    ...[...named].map((name) => ({
      name,
      ...either(exact.find((one) => one.name === name)?.value, field(byName, name)),
    })),
  ];
}
