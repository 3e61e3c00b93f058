import { clip } from "../text/text";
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

/** With a limit, the cost follows the limit and not the value. */
export function write(
  root: Value,
  spelling: Spelling,
  { limit = Infinity, indent = false }: Layout = {},
): string {
  const output = new Output();
  const visit = (value: Value, margin: string): void => {
    if (!isContainer(value)) {
      output.add(spelling.leaf(typeof value === "string" ? value.slice(0, limit + 1) : value));
      return;
    }
    const [open, close] = spelling.brackets(value);
    const inner = indent ? `${margin}  ` : "";
    output.add(open);
    for (let index = 0; index < value.items.length && output.length <= limit; index++) {
      output.add(index === 0 ? inner : `,${inner || " "}`);
      if (value.kind === "mapping") output.add(spelling.key(value.keys[index] ?? null, value));
      visit(value.items[index] ?? null, inner);
    }
    // A lone tuple item's comma belongs before the line break.
    const comma = close.startsWith(",") ? "," : "";
    output.add(comma + (value.items.length > 0 ? margin : "") + close.slice(comma.length));
  };
  visit(root, indent ? "\n" : "");
  return clip(output.text(), limit);
}

/** Joins as it goes: a string built with `+=` keeps every piece, at several times its size. */
class Output {
  length = 0;
  private joined = "";
  private pieces: string[] = [];

  add(piece: string): void {
    this.length += piece.length;
    if (this.pieces.push(piece) < 8192) return;
    this.joined = this.text();
    this.pieces = [];
  }

  text(): string {
    return this.joined + this.pieces.join("");
  }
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
