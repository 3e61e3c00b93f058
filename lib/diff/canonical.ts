import { type Container, isAtom, isContainer, type Mapping, type Value } from "../values/tree";

export const isUnordered = (value: Container) => value.kind === "sequence" && value.type.endsWith("set");

/** Containers of one shape are compared item by item. */
export function shapeOf(value: Container): string {
  if (value.kind === "sequence") return value.type;
  return value.kind === "frame" ? `frame ${value.parquet ?? ""}` : `${value.kind} ${value.className ?? ""}`;
}

/** The place of each key. The last duplicate wins, as in Python. */
export const placesByKey = ({ keys }: Mapping) => new Map(keys.map((key, at) => [canonical(key), at]));

/**
 * Text that two values share exactly when they are the same to a task, type included.
 * The order of keys and of a set's items does not count, nor does a float's spelling: databases change both.
 */
export function canonical(value: Value): string {
  if (isAtom(value)) {
    const text = value.type === "float" ? floatText(Number(value.text)) : value.text;
    return `<${JSON.stringify([value.type, text, value.detail])}>`;
  }
  if (!isContainer(value)) return JSON.stringify(value);
  const parts =
    value.kind === "mapping"
      ? [...placesByKey(value)].map(([key, at]) => `${key}:${canonical(value.items[at] ?? null)}`)
      : value.items.map(canonical);
  if (value.kind === "mapping" || isUnordered(value)) parts.sort();
  const columns = value.kind === "frame" ? value.columns : "";
  return `${JSON.stringify([shapeOf(value), columns])}(${parts.join()})`;
}

const floatText = (float: number) => (Object.is(float, -0) ? "-0" : String(float));
