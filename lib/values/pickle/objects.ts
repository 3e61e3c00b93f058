import { type Atom, DecodeError, type Sequence, type Value } from "../tree";

/** What a pickle builds, before it becomes a tree: parts can be shared, and can contain themselves. */
export type Pickled = null | boolean | string | number | Atom | Uint8Array | Collection | Global | Instance;

/** A dict's items are its keys and values in turn. */
export interface Collection {
  kind: "collection";
  type: Sequence["type"] | "dict";
  items: Pickled[];
}

/** The name of a class or function. It is never looked up. */
export interface Global {
  kind: "global";
  name: string;
}

/** A call that Python would make, and what it would then add to the result. */
export interface Instance {
  kind: "instance";
  name: string;
  args: Pickled[];
  state?: Pickled;
  /** Appended items, for subclasses of list and set. */
  elements: Pickled[];
  /** Keys and values in turn, for subclasses of dict. */
  entries: Pickled[];
}

/** How a class's reader turns the parts of its instance into trees, within the pickle's budget. */
export interface Converter {
  convert(part: Pickled | undefined): Value;
  charge(nodes: number): void;
}

export type ClassReader = (object: Instance, converter: Converter) => Value;

/** The instance is not laid out as its reader expects, so it is shown part by part instead. */
export function unfamiliar(): never {
  throw new DecodeError("The pickle is damaged.");
}

function kindOf(part: Pickled | undefined): string | undefined {
  return typeof part === "object" && part !== null && "kind" in part ? part.kind : undefined;
}

export const isCollection = (part: Pickled | undefined): part is Collection => kindOf(part) === "collection";
export const isInstance = (part: Pickled | undefined): part is Instance => kindOf(part) === "instance";
export const isGlobal = (part: Pickled | undefined): part is Global => kindOf(part) === "global";

export const collection = (type: Collection["type"], items: Pickled[] = []): Collection => ({
  kind: "collection",
  type,
  items,
});

export const itemsOf = (part: Pickled | undefined) => (isCollection(part) ? part.items : unfamiliar());
export const instanceOf = (part: Pickled | undefined) => (isInstance(part) ? part : unfamiliar());
export const stringOf = (part: Pickled | undefined) => (typeof part === "string" ? part : unfamiliar());
export const numberOf = (part: Pickled | undefined) => (typeof part === "number" ? part : unfamiliar());
export const bytesOf = (part: Pickled | undefined) => (part instanceof Uint8Array ? part : unfamiliar());

export function bigintOf(part: Pickled | undefined): bigint {
  return BigInt(kindOf(part) === "atom" ? (part as Atom).text : numberOf(part));
}

export function entryOf(dict: Pickled | undefined, key: string): Pickled | undefined {
  const items = itemsOf(dict);
  const index = items.findIndex((item, at) => at % 2 === 0 && item === key);
  return index < 0 ? undefined : items[index + 1];
}
