/** The little of Python that the examples need, on the product's own model of a value. */
import { float } from "@/lib/values/atoms";
import {
  field,
  integer,
  isAtom,
  isSequence,
  mapping,
  numberText,
  sequence,
  shortName,
  typeName,
  type Value,
} from "@/lib/values/tree";
import { pythonBrackets, type Spelling, write } from "@/lib/values/write";

/** `raisedAt` is text from the line of the Python file that would raise it, for the traceback. */
export class PythonError extends Error {
  constructor(
    readonly type: string,
    message: string,
    readonly raisedAt?: string,
  ) {
    super(message);
  }
}

export const list = (items: Value[]) => sequence("list", items);
export const dict = (entries: Record<string, Value>) => mapping(Object.keys(entries), Object.values(entries));
export const itemsOf = (value: Value | undefined) => (isSequence(value) ? value.items : []);

/** How Airflow stores a type that JSON lacks. */
export const envelope = (className: string, version: number, data: Value) =>
  dict({ __classname__: className, __version__: version, __data__: data });

/** `value[key]` */
export function at(value: Value, key: string): Value {
  const item = field(value, key);
  if (item === undefined) throw new PythonError("KeyError", repr(key), `"${key}"]`);
  return item;
}

/** `type(value).__name__`, once Airflow has opened the envelope. */
export function typeOf(value: Value): string {
  const className = field(value, "__classname__");
  return typeof className === "string" ? shortName(className) : typeName(value);
}

export const toNumber = (value: Value) => Number(numberText(value));
const toBigInt = (value: Value) => BigInt(numberText(value) ?? 0);
const areIntegers = (...values: Value[]) => values.every((value) => typeName(value) === "int");

export const add = (a: Value, b: Value): Value =>
  areIntegers(a, b) ? integer(toBigInt(a) + toBigInt(b)) : float(toNumber(a) + toNumber(b));

export const multiply = (a: Value, b: Value): Value =>
  areIntegers(a, b) ? integer(toBigInt(a) * toBigInt(b)) : float(toNumber(a) * toNumber(b));

export const isGreater = (a: Value, b: Value) =>
  areIntegers(a, b) ? toBigInt(a) > toBigInt(b) : toNumber(a) > toNumber(b);

export function max(values: Value[]): Value {
  if (values.length === 0) throw new PythonError("ValueError", "max() arg is an empty sequence", "max(");
  return values.reduce((highest, value) => (isGreater(value, highest) ? value : highest));
}

function quote(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

const REPR: Spelling = {
  leaf(value) {
    if (typeof value === "string") return quote(value);
    if (isAtom(value)) return value.type === "float" ? float(Number(value.text)).text : value.text;
    if (typeof value === "number") return String(value);
    return value === null ? "None" : value ? "True" : "False";
  },
  brackets: pythonBrackets,
  key: (key) => `${repr(key)}: `,
};

export const repr = (value: Value) => write(value, REPR);
export const str = (value: Value) => (typeof value === "string" ? value : repr(value));
