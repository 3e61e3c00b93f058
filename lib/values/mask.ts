import { maskText } from "./mask-text";
import type { Secrets } from "./secrets";
import { type Container, ELLIPSIS, type Frame, isAtom, isContainer, type Mapping, type Value } from "./tree";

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
function namesSecret(key: Value | undefined, secrets: Secrets): boolean {
  if (isContainer(key)) return key.items.some((part) => namesSecret(part, secrets));
  const name = isAtom(key) ? key.text : key;
  return typeof name === "string" && secrets.isSensitive(name);
}

/** A pickled pandas or numpy object that was not decoded keeps its labels apart from its cells. */
function mayHideColumn(value: Container, secrets: Secrets): boolean {
  const mentions = (item: Value): boolean =>
    namesSecret(item, secrets) ||
    (isContainer(item) &&
      (item.items.some(mentions) || (item.kind === "mapping" && item.keys.some(mentions))));
  return (
    "className" in value && /^(pandas|numpy|polars|pyarrow)\./.test(value.className ?? "") && mentions(value)
  );
}

/** Unread Parquet may hold anything, so it counts as hidden. */
function maskFrame(frame: Frame, secrets: Secrets): Frame {
  if (frame.parquet) secrets.hide();
  const columns = frame.columns.map((column) => ({ ...column, name: maskText(column.name, secrets) }));
  return { ...frame, columns, parquet: undefined };
}

export function maskValue(value: Value, secrets: Secrets): Value {
  if (typeof value === "string") return maskText(value, secrets);
  if (isAtom(value)) {
    if (value.type === "float" || value.type === "datetime") return value;
    // Bytes are already escaped like the inside of a string, so quotes let JSON in them be seen.
    const text = maskText(`"${value.text}"`, secrets).slice(1, -1);
    return text === value.text ? value : { ...value, text };
  }
  if (!isContainer(value)) return value;
  if (mayHideColumn(value, secrets)) return secrets.hide();
  if (value.kind !== "mapping") {
    const items = mapChanged(value.items, (item) => maskValue(item, secrets));
    if (value.kind === "frame") return maskFrame({ ...value, items }, secrets);
    return items === value.items ? value : { ...value, items };
  }
  if (value.items.at(-1) === ELLIPSIS) return maskCutMapping(value, secrets);
  return maskMapping(value, secrets);
}

/** A pickle cut inside a small tuple leaves the tuple's items looking like entries, so none may follow a secret. */
function maskCutMapping(value: Mapping, secrets: Secrets): Mapping {
  const last = value.keys.findIndex((key, at) => at >= value.keys.length - 3 && namesSecret(key, secrets));
  if (last < 0) return maskMapping(value, secrets);
  const cut = (parts: Value[]) => [...parts.slice(0, last + 1), ELLIPSIS];
  return maskMapping({ ...value, keys: cut(value.keys), items: cut(value.items) }, secrets);
}

function maskMapping(value: Mapping, secrets: Secrets): Mapping {
  const mask = (item: Value) => maskValue(item, secrets);
  const keys = mapChanged(value.keys, mask);
  const items = mapChanged(value.items, (item, index) =>
    namesSecret(value.keys[index], secrets) ||
    (index > 0 && secrets.isNamedValue(value.keys[index - 1], value.items[index - 1], value.keys[index]))
      ? secrets.hide()
      : mask(item),
  );
  return items === value.items && keys === value.keys ? value : { ...value, keys, items };
}

/** An XCom whose own key is sensitive is hidden whole. */
export function maskXcom(value: Value, key: string, secrets: Secrets): Value {
  return secrets.isSensitive(key) ? secrets.hide() : maskValue(value, secrets);
}
