import { plural } from "../text/format";
import { frameShape } from "./display";
import { isReference } from "./text";
import { type Container, isContainer, typeName, type Value } from "./tree";

export function describeContainer(container: Container): string {
  if (container.kind === "frame") return `DataFrame · ${frameShape(container)}`;
  if (container.kind === "call") return `${container.className}(…)`;
  const noun = container.kind === "sequence" ? "item" : container.className ? "field" : "key";
  return `${typeName(container)} · ${plural(container.items.length, noun)}`;
}

export function describeValue(value: Value): string {
  if (isContainer(value)) return describeContainer(value);
  if (typeof value !== "string") return typeName(value);
  const astral = value.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0;
  return `str · ${plural(value.length - astral, "character")}${isReference(value) ? " · reference" : ""}`;
}
