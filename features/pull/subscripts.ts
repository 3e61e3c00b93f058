/** What `ti.xcom_pull(…)["rows"][0]` gives, or raises. */

import { literalText } from "@/lib/pull/spell";
import type { PullResult } from "@/lib/pull/types";
import { MASK } from "@/lib/secrets/mask";
import { display } from "@/lib/values/display";
import { field, isContainer, isMapping, typeName, type Value } from "@/lib/values/tree";
import type { PullFacts, StoredXcom } from "./answer";

const MAX_TEXT_LENGTH = 300;

export type Subscripted = { text: string } | { raises: string } | { unknown: string };

function itemAt<T>(items: T[], step: string | number, type: string): { item: T } | { raises: string } {
  if (typeof step === "string")
    return { raises: `TypeError: a ${type} is indexed by number, not by ${literalText(step)}` };
  const item = items.at(step);
  return item === undefined
    ? { raises: `IndexError: the ${type} has ${items.length} items, so none at ${step}` }
    : { item };
}

function stepInto(
  value: Value,
  step: string | number,
): { item: Value } | Exclude<Subscripted, { text: string }> {
  if (value === MASK) return { unknown: "the value is masked" };
  if (typeof value === "string") return itemAt([...value], step, "str");
  if (isMapping(value) && !value.className) {
    const item = typeof step === "string" ? field(value, step) : value.items[value.keys.lastIndexOf(step)];
    return item === undefined ? { raises: `KeyError: ${literalText(step)}` } : { item };
  }
  const type = typeName(value);
  if (isContainer(value) && (type === "list" || type === "tuple")) return itemAt(value.items, step, type);
  if (/^(NoneType|bool|int|float|set|frozenset)$/.test(type))
    return { raises: `TypeError: '${type}' object is not subscriptable` };
  return { unknown: `a ${type} has its own rules for that` };
}

export async function applySubscripts(
  result: Exclude<PullResult<StoredXcom>, { shape: "error" }>,
  subscripts: (string | number)[],
  fallback: string,
  facts: PullFacts,
): Promise<Subscripted> {
  const steps = [...subscripts];
  const chosen = result.shape === "list" ? itemAt(result.items, steps.shift() ?? 0, "list") : result;
  if ("raises" in chosen) return chosen;
  const { item } = chosen;
  if (item.from === "default" && fallback !== "None")
    return steps.length > 0 ? { unknown: "default is not evaluated here" } : { text: fallback };
  let value = item.from === "xcom" ? await facts.value(item.xcom) : null;
  if (value === undefined) return { unknown: "the value is too large to read here, or damaged" };
  for (const step of steps) {
    const next = stepInto(value, step);
    if (!("item" in next)) return next;
    value = next.item;
  }
  return { text: value === null ? "None" : display(value, { limit: MAX_TEXT_LENGTH }) };
}
