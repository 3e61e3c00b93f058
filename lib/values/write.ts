import { type Container, isContainer, type Value } from "./tree";

export type Leaf = Exclude<Value, Container>;

/** One notation for values: how leaves read, and what goes around and between a container's items. */
export interface Spelling {
  leaf(value: Leaf): string;
  brackets(container: Container): [open: string, close: string];
  /** A key and its separator. */
  key(key: Value, container: Container): string;
}

export interface Layout {
  /** Stop after this many characters, and end with an ellipsis. */
  limit?: number;
  /** One item a line. */
  indent?: boolean;
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** With a limit, the cost follows the limit and not the value. */
export function write(
  root: Value,
  spelling: Spelling,
  { limit = Infinity, indent = false }: Layout = {},
): string {
  let text = "";
  const visit = (value: Value, margin: string): void => {
    if (!isContainer(value)) {
      text += spelling.leaf(typeof value === "string" ? value.slice(0, limit + 1) : value);
      return;
    }
    const [open, close] = spelling.brackets(value);
    const inner = indent ? `${margin}  ` : "";
    text += open;
    for (let index = 0; index < value.items.length && text.length <= limit; index++) {
      if (index > 0) text += indent ? "," : ", ";
      text += inner;
      if (value.kind === "mapping") text += spelling.key(value.keys[index] ?? null, value);
      visit(value.items[index] ?? null, inner);
    }
    // A lone tuple item's comma belongs before the line break.
    const comma = close.startsWith(",") ? "," : "";
    text += comma + (value.items.length > 0 ? margin : "") + close.slice(comma.length);
  };
  visit(root, indent ? "\n" : "");
  return clip(text, limit);
}

/** Python's brackets for everything but frames and instances. */
export function pythonBrackets(container: Container): [string, string] {
  if (container.kind === "mapping") return ["{", "}"];
  if (container.kind !== "sequence" || container.type === "list") return ["[", "]"];
  const size = container.items.length;
  if (container.type === "tuple") return ["(", size === 1 ? ",)" : ")"];
  if (size === 0) return [`${container.type}(`, ")"];
  return container.type === "set" ? ["{", "}"] : ["frozenset({", "})"];
}
