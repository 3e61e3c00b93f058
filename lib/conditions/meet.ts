import { checked } from "../errors";
import { MASK } from "../secrets/mask";
import { compare } from "../text/compare";
import { parseTypedTime } from "../time";
import { plainText } from "../values/display";
import type { Magnitude } from "../values/magnitude";
import { compareMagnitudes, magnitudeOf } from "../values/magnitude";
import type { Atom, Container, Value } from "../values/tree";
import { isAtom, isContainer, isMapping, itemsOf, numberText } from "../values/tree";
import type { Comparison, Condition } from "./parse";
import { WHOLE_VALUE } from "./parse";

const ISO_TIME = /^\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)/;
const TIME_TYPES = ["datetime", "Timestamp", "date", "datetime64"];

/** As people type one. In UTC unless it has an offset. */
export function typedTime(text: string): Magnitude | undefined {
  const exact = magnitudeOf(text);
  if (exact && ISO_TIME.test(text)) return exact;
  const { value } = checked(() => parseTypedTime(text));
  return value && magnitudeOf(value.start.slice(0, -1));
}

/** When a datetime, a date, or a string that spells one in ISO 8601 is. */
export function timeOf(value: Value): Magnitude | undefined {
  const text =
    typeof value === "string" ? value : isAtom(value) && TIME_TYPES.includes(value.type) ? value.text : "";
  return text.length < 40 && ISO_TIME.test(text) ? typedTime(text) : undefined;
}

const isDuration = (value: Value): value is Atom => isAtom(value) && /^timedelta/i.test(value.type);
const sizeOf = (value: Value) => magnitudeOf(numberText(value) ?? (isDuration(value) ? value.text : ""));

/** Undefined for two that have no order, such as a number and a string. */
function order(value: Value, literal: Value): number | undefined {
  if (typeof literal !== "string") {
    const [own, other] = [sizeOf(value), sizeOf(literal)];
    return own && other && compareMagnitudes(own, other);
  }
  const own = isDuration(value) ? sizeOf(value) : timeOf(value);
  const other = own && (isDuration(value) ? magnitudeOf(literal) : typedTime(literal));
  if (own && other) return compareMagnitudes(own, other);
  const isText = typeof value === "string" || (isAtom(value) && numberText(value) === null);
  return isText ? compare(plainText(value), literal) : undefined;
}

function isEqual(value: Value, literal: Value): boolean {
  if (!isContainer(literal)) return value === literal || order(value, literal) === 0;
  if (
    !isContainer(value) ||
    lengthOf(value) !== literal.items.length ||
    (isMapping(value) && value.items.length > 0)
  )
    return false;
  return literal.items.every((item, at) => isEqual(value.items[at] ?? null, item));
}

export const isMasked = (value: Value | undefined) => typeof value === "string" && value.includes(MASK);

export function lengthOf(value: Value): number | undefined {
  if (typeof value === "string") return [...value].length;
  return !isContainer(value)
    ? undefined
    : value.kind === "frame"
      ? (value.rowCount ?? undefined)
      : value.items.length;
}

/** What Python's `in` goes through. */
const membersOf = (value: Container): Value[] =>
  value.kind === "frame"
    ? value.columns.map(({ name }) => name)
    : value.kind === "mapping"
      ? value.keys
      : value.items;

function passes(value: Value, { test, literal }: Comparison): boolean {
  if (test === "==" || test === "!=")
    return !itemsOf(value).some(isMasked) || !isContainer(literal)
      ? isEqual(value, literal) === (test === "==")
      : false;
  if (test === "in" || test === "not in")
    return itemsOf(literal).some((item) => isEqual(value, item)) === (test === "in");
  if (test === "has" || test === "has not") {
    if (typeof value === "string")
      return typeof literal === "string" && value.includes(literal) === (test === "has");
    if (!isContainer(value)) return false;
    const isThere = membersOf(value).some((item) => !isMasked(item) && isEqual(item, literal));
    return test === "has" ? isThere : !isThere && !membersOf(value).some(isMasked);
  }
  const sign = order(value, literal);
  return sign !== undefined && { "<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0 }[test];
}

export function stepInto(value: Value | undefined, step: string | number): Value | undefined {
  if (isMapping(value))
    return value.items[
      value.keys.findLastIndex((key) => key === step || (typeof step === "number" && key === String(step)))
    ];
  return typeof step === "number" ? itemsOf(value).at(step) : undefined;
}

/** Each thing that a name's first step can mean in one XCom. */
export function startsOf(name: string | number | undefined, value: Value, key: string): Value[] {
  const own = stepInto(value, name ?? "");
  return [...(own === undefined ? [] : [own]), ...(name === key || name === WHOLE_VALUE ? [value] : [])];
}

/** What the field is where the comparison holds for this masked value. A field that is absent or masked never does. */
export function meeting(comparison: Comparison, value: Value, key: string): Value | undefined {
  const {
    steps: [name, ...steps],
    isLength,
  } = comparison.field;
  return startsOf(name, value, key)
    .map((start) => steps.reduce<Value | undefined>(stepInto, start))
    .map((found) => (found === undefined || isMasked(found) ? undefined : isLength ? lengthOf(found) : found))
    .find((found) => found !== undefined && passes(found, comparison));
}

export const holdsWith = (conditions: Condition[], isMet: (comparison: Comparison) => boolean) =>
  conditions.every((condition) => condition.some((all) => all.every(isMet)));
