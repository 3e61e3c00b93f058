/**
 * The one model of a value. JSON, envelopes, pickles and Parquet all decode to it.
 * It is plain data, so it crosses to workers and browsers as JSON. The commonest leaves are bare
 * primitives, which keeps a list of a million records small: a `number` is always a safe integer.
 */
export type Value = null | boolean | string | number | Atom | Container;

export type Container = Sequence | Mapping | Call | Frame;

/** A leaf that JavaScript has no exact primitive for: a float, a long integer, a datetime. */
export interface Atom {
  kind: "atom";
  /** Python's name for the type. */
  type: string;
  text: string;
  /** Shown beside the text, such as a datetime's zone. */
  detail?: string;
  /** It is pendulum's subclass of the type. */
  pendulum?: true;
}

interface Branch {
  items: Value[];
  /** What the reader should know about how this was decoded. */
  note?: string;
}

export interface Sequence extends Branch {
  kind: "sequence";
  type: "list" | "tuple" | "set" | "frozenset";
}

/** A dict, or the fields of an instance. `keys[i]` names `items[i]`; stored order and duplicates are kept. */
export interface Mapping extends Branch {
  kind: "mapping";
  keys: Value[];
  className?: string;
}

/** A class or function with its arguments. It is only ever displayed. */
interface Call extends Branch {
  kind: "call";
  className: string;
}

export interface Column {
  name: string;
  type: string;
}

/** A DataFrame. Its items are one mapping per row, so whatever handles records handles it too. */
export interface Frame extends Branch {
  kind: "frame";
  columns: Column[];
  /** Null while it is unknown. */
  rowCount: number | null;
  /** The stored hex, until the rows have been read. */
  parquet?: string;
}

export const MAX_DEPTH = 400;

/** The input is not a value, or is past a limit. The message can be shown: it quotes none of the input. */
export class DecodeError extends Error {}

export function atom(type: string, text: string, detail?: string): Atom {
  return detail === undefined ? { kind: "atom", type, text } : { kind: "atom", type, text, detail };
}

export const ofPendulum = (value: Value): Value => (isAtom(value) ? { ...value, pendulum: true } : value);

export function sequence(type: Sequence["type"], items: Value[]): Sequence {
  return { kind: "sequence", type, items };
}

export function mapping(keys: Value[], items: Value[]): Mapping {
  return { kind: "mapping", keys, items };
}

/** The earlier array when both hold the same keys, so that records of one shape share it. */
export function sharedKeys(keys: Value[], earlier: Value[] | undefined): Value[] {
  return earlier?.length === keys.length && keys.every((key, at) => key === earlier[at]) ? earlier : keys;
}

export function integer(value: bigint): Value {
  return Number.isSafeInteger(Number(value)) ? Number(value) : atom("int", String(value));
}

/** Stands where the rest of a value was not read. */
export const ELLIPSIS = atom("ellipsis", "…");

export function isAtom(value: Value | undefined): value is Atom {
  return typeof value === "object" && value?.kind === "atom";
}

export function isContainer(value: Value | undefined): value is Container {
  return typeof value === "object" && value !== null && value.kind !== "atom";
}

export function isMapping(value: Value | undefined): value is Mapping {
  return isContainer(value) && value.kind === "mapping";
}

export function isSequence(value: Value | undefined): value is Sequence {
  return isContainer(value) && value.kind === "sequence";
}

export const isUnread = (container: Container) => container.kind === "frame" && container.rowCount === null;

/** The last duplicate wins, as in Python. */
export function field(value: Value | undefined, name: string): Value | undefined {
  return isMapping(value) ? value.items[value.keys.lastIndexOf(name)] : undefined;
}

const NUMERIC_TYPE = /^(u?int\d*|float\d*|complex\d+|Decimal)$/;

/** The exact digits of any kind of number, or null for anything else. */
export function numberText(value: Value | undefined): string | null {
  if (typeof value === "number") return String(value);
  return isAtom(value) && NUMERIC_TYPE.test(value.type) ? value.text : null;
}

export function shortName(className: string): string {
  return className.slice(className.lastIndexOf(".") + 1);
}

export function typeName(value: Value): string {
  if (value === null) return "NoneType";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "number") return "int";
  if (typeof value === "string") return "str";
  if (value.kind === "atom" || value.kind === "sequence") return value.type;
  if (value.kind === "frame") return "DataFrame";
  return shortName(value.className ?? "dict");
}

/** Every container in a value, parents first. */
export function forEachContainer(value: Value, visit: (container: Container) => void): void {
  if (!isContainer(value)) return;
  visit(value);
  for (const item of value.items) forEachContainer(item, visit);
}

export const itemsOf = (value: Value | undefined): Value[] => (isContainer(value) ? value.items : []);

export const stringOf = (value: Value | undefined) => (typeof value === "string" ? value : undefined);
