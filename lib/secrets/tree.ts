import { plainText } from "../values/display";
import {
  type Container,
  ELLIPSIS,
  type Frame,
  isAtom,
  isContainer,
  type Mapping,
  type Value,
} from "../values/tree";
import type { Masker } from "./masker";
import type { Secrecy } from "./names";
import { entrySecrecy, followsAsValue, isNameKey, isValueKey, startsPair, takesValue } from "./neighbours";
import { isSecretKey } from "./printed";
import { maskText } from "./text";
import { describesOnly, hides, selfExplained } from "./verdict";

/** The same array when nothing in it changed, so that masking a clean value copies nothing. */
function mapChanged(items: Value[], change: (item: Value, index: number) => Value): Value[] {
  let result = items;
  items.forEach((item, index) => {
    const changed = change(item, index);
    if (changed === item) return;
    if (result === items) result = items.slice();
    result[index] = changed;
  });
  return result;
}

/** Pickled keys can be bytes or tuples. */
function secrecyOf(key: Value | undefined, masker: Masker): Secrecy | undefined {
  if (isContainer(key)) return key.items.map((part) => secrecyOf(part, masker)).find(Boolean);
  const name = isAtom(key) ? key.text : key;
  return typeof name === "string" ? masker.names.secrecyOf(name) : undefined;
}

/** Whether any part is a secret, under a name of this secrecy. What was not read may be one. */
function holdsSecret(value: Value, secrecy: Secrecy, masker: Masker, key: Value = ""): boolean {
  if (value === ELLIPSIS || (isContainer(value) && value.kind === "frame" && value.parquet))
    return secrecy !== "possible";
  if (!isContainer(value)) {
    const text = plainText(value);
    const hidden = hides(secrecy, text);
    if (hidden && masker.learn && !describesOnly(plainText(key))) masker.learn(text);
    return hidden;
  }
  const keys = value.kind === "mapping" ? value.keys : [];
  let hidden = keys.some((key) => typeof key === "string" && isSecretKey(key));
  const isExplained = selfExplained(keys, secrecy, masker.names);
  for (let at = 0; at < value.items.length && (!hidden || masker.learn); at++) {
    const item = value.items[at] ?? null;
    const counts = isContainer(item) || !isExplained(keys[at]);
    hidden = (holdsSecret(item, secrecy, masker, keys[at]) && counts) || hidden;
  }
  return hidden;
}

const maskUnder = (secrecy: Secrecy | undefined, value: Value, masker: Masker) =>
  secrecy && holdsSecret(value, secrecy, masker) ? masker.hide() : maskValue(value, masker);

/** A pickled pandas or numpy object that was not decoded keeps its labels apart from its cells. */
function mayHideColumn(value: Container, masker: Masker): boolean {
  const mentions = (item: Value): boolean =>
    (secrecyOf(item, masker) ?? "possible") !== "possible" ||
    (isContainer(item) &&
      (item.items.some(mentions) || (item.kind === "mapping" && item.keys.some(mentions))));
  return (
    "className" in value && /^(pandas|numpy|polars|pyarrow)\./.test(value.className ?? "") && mentions(value)
  );
}

/** Unread Parquet may hold anything, so it counts as hidden. */
function maskFrame(frame: Frame, masker: Masker): Frame {
  if (frame.parquet) masker.hide();
  const columns = frame.columns.map((column) => ({ ...column, name: maskText(column.name, masker) }));
  return { ...frame, columns, parquet: undefined };
}

/** The secrecy that the item before gives it: as a flag, or as the first of a pair. */
function secrecyInList(items: Value[], at: number, masker: Masker): Secrecy | undefined {
  const [before, item] = [items[at - 1], items[at]];
  const isPair = at === 1 && (items.length === 2 || items[2] === ELLIPSIS);
  if (!(typeof before === "string" ? takesValue(before) || (isPair && startsPair(before)) : isPair))
    return undefined;
  if (isContainer(before) || (typeof item === "string" && !followsAsValue(item))) return undefined;
  return secrecyOf(before, masker);
}

export function maskValue(value: Value, masker: Masker): Value {
  if (typeof value === "string") return maskText(value, masker);
  if (typeof value === "number") return masker.known?.has(String(value)) ? masker.hide() : value;
  if (isAtom(value)) {
    if (value.type === "float" || value.type === "datetime") return value;
    // Bytes are already escaped like the inside of a string, so quotes let JSON in them be seen.
    const text = maskText(`"${value.text}"`, masker).slice(1, -1);
    return text === value.text ? value : { ...value, text };
  }
  if (!isContainer(value)) return value;
  if (mayHideColumn(value, masker)) return masker.hide();
  if (value.kind !== "mapping") {
    const items = mapChanged(value.items, (item, at) =>
      maskUnder(secrecyInList(value.items, at, masker), item, masker),
    );
    if (value.kind === "frame") return maskFrame({ ...value, items }, masker);
    return items === value.items ? value : { ...value, items };
  }
  if (value.items.at(-1) === ELLIPSIS) return maskCutMapping(value, masker);
  return maskMapping(value, masker);
}

/** A pickle cut inside a small tuple leaves the tuple's items looking like entries, so none may follow a secret. */
function maskCutMapping(value: Mapping, masker: Masker): Mapping {
  const last = value.keys.findIndex((key, at) => at >= value.keys.length - 3 && secrecyOf(key, masker));
  if (last < 0) return maskMapping(value, masker);
  const cut = (parts: Value[]) => [...parts.slice(0, last + 1), ELLIPSIS];
  return maskMapping({ ...value, keys: cut(value.keys), items: cut(value.items) }, masker);
}

function isCut(value: Value | undefined): boolean {
  if (isContainer(value)) return isCut(value.items.at(-1));
  return value === ELLIPSIS || (typeof value === "string" && value.endsWith(ELLIPSIS.text));
}

/** The name that goes with a `value` may be in the part of a dict that was not read. */
function unreadName(value: Mapping): ReturnType<typeof entrySecrecy> {
  const isNamed = (key: Value, at: number) =>
    typeof key === "string" && isNameKey(key) && !isCut(value.items[at]);
  if (!isCut(value) || value.keys.some(isNamed)) return undefined;
  return (key) =>
    isValueKey(key) && !isContainer(value.items[value.keys.indexOf(key)]) ? "possible" : undefined;
}

/** Records share their keys, so what the keys say is worked out once for each shape. */
const shapes = new WeakMap<
  Value[],
  { masker: Masker; keys: Value[]; secrecies: (Secrecy | undefined)[]; isEntry: boolean }
>();

function shapeOf(keys: Value[], masker: Masker) {
  const known = shapes.get(keys);
  if (known?.masker === masker) return known;
  const shape = {
    masker,
    keys: mapChanged(keys, (key) => maskValue(key, masker)),
    secrecies: keys.map((key) => secrecyOf(key, masker)),
    isEntry: keys.some((key) => typeof key === "string" && (isValueKey(key) || key === "kwargs")),
  };
  shapes.set(keys, shape);
  return shape;
}

function maskMapping(value: Mapping, masker: Masker): Mapping {
  const { keys, secrecies, isEntry } = shapeOf(value.keys, masker);
  const byEntry = isEntry
    ? (entrySecrecy(value.keys, value.items, masker.names) ?? unreadName(value))
    : undefined;
  const items = mapChanged(value.items, (item, at) =>
    maskUnder(secrecies[at] ?? byEntry?.(String(value.keys[at])), item, masker),
  );
  return items === value.items && keys === value.keys ? value : { ...value, keys, items };
}

/** An XCom's own key names its value, as a dict's would. */
export const maskXcom = (value: Value, key: string, masker: Masker): Value =>
  maskUnder(masker.names.secrecyOf(key), value, masker);
