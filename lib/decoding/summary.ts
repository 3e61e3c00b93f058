import type { ValueSummary } from "../airflow/models";
import { holdsWith, meeting } from "../conditions/meet";
import type { Condition } from "../conditions/parse";
import { fieldText } from "../conditions/spell";
import { withoutMasks } from "../secrets/mask";
import { Masker } from "../secrets/masker";
import { maskText } from "../secrets/text";
import { maskValue, maskXcom } from "../secrets/tree";
import { clip } from "../text/text";
import { decodeValue, isPickle, type StoredValue, textOf } from "../values/decode";
import { display, displayUnescaped, quote } from "../values/display";
import { describeFrames } from "../values/frame-preview";
import { innerOf } from "../values/inner";
import { type Excerpt, excerpt, literalPattern } from "../values/match";
import { isContainer, typeName, type Value } from "../values/tree";

export type { StoredValue };

const PREVIEW_LENGTH = 200;
const EXCERPT_LEAD = 30;
const DAMAGED_LENGTH = 4096;

function tryDecode(stored: StoredValue): Value | undefined {
  try {
    const value = decodeValue(stored);
    if (!stored.tail) describeFrames(value);
    return value;
  } catch {
    return undefined;
  }
}

/** A damaged pickle's bytes cannot be masked, so none are shown. */
export function damagedText(bytes: Uint8Array, key: string, masker: Masker): string {
  if (masker.names.secrecyOf(key)) return quote(masker.hide());
  return isPickle(bytes) ? "(a pickle that cannot be read)" : maskText(textOf(bytes), masker);
}

const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");

/** Never throws: a damaged value gives its raw, masked start. */
export function summarizeValue(
  stored: StoredValue,
  key: string,
  sensitiveNames: readonly string[],
): ValueSummary {
  const masker = new Masker(sensitiveNames);
  const value = tryDecode(stored);
  if (value === undefined) {
    const text = damagedText(stored.bytes.subarray(0, DAMAGED_LENGTH), key, masker);
    return { type: "unknown", preview: oneLine(clip(text, PREVIEW_LENGTH)) };
  }
  const preview = display(maskXcom(value, key, masker), { limit: PREVIEW_LENGTH });
  return { type: typeName(value), preview: oneLine(preview) };
}

/** As the user sees it, but for the cells of DataFrames. Undefined for one that is damaged. */
export function shownValue(bytes: Uint8Array, key: string, masker: Masker): Value | undefined {
  const value = tryDecode({ bytes });
  return value === undefined ? value : maskXcom(value, key, masker);
}

/** A run's conf, JSON or pickled, as a masked tree. One that cannot be read comes back as its masked text. */
export function maskedConf(stored: StoredValue, masker: Masker): Value {
  const value = tryDecode(stored);
  return value === undefined ? damagedText(stored.bytes, "", masker) : maskValue(value, masker);
}

/** Inline work is kept to a few milliseconds, and a pickle can expand. */
export const INLINE_PICKLE_BYTES = 16 * 1024;

/** Has the masker go over a value, or the start of one, for what it learns by that. */
export function learnSecrets(bytes: Uint8Array, key: string, learner: Masker): void {
  const start = isPickle(bytes) ? bytes.subarray(0, INLINE_PICKLE_BYTES) : bytes;
  const value =
    (start.length === bytes.length ? tryDecode({ bytes }) : undefined) ??
    tryDecode({ bytes: start, tail: new Uint8Array() });
  if (value !== undefined) maskXcom(value, key, learner);
}

/** What a grid asks of the inside of a value. */
export interface ValueTest {
  /** Text that it shows. */
  search?: string;
  /** That something in it is masked. */
  secret?: boolean;
  where?: Condition[];
}

/** Null for a value that fails the test. */
export type Tested = { match?: Excerpt } | null;

function findInText(text: string, needle: string, masked: boolean): Excerpt | null {
  const found = excerpt(
    text,
    literalPattern(needle),
    EXCERPT_LEAD,
    PREVIEW_LENGTH,
    masked ? withoutMasks(text) : text,
  );
  return found && { before: oneLine(found.before), match: oneLine(found.match), after: oneLine(found.after) };
}

/** `shown` is masked already. A string's quotes and backslashes match whether the needle escapes them or not. */
function findInTree(shown: Value, masked: boolean, search: string, layer = 0): Tested {
  const match =
    findInText(displayUnescaped(shown), search, masked) ??
    (search.includes("\\") ? findInText(display(shown), search, masked) : null);
  if (match) return { match };
  for (const inner of encodedIn(shown, layer)) {
    const found = findInTree(inner, masked, search, layer + 1)?.match;
    if (found)
      return { match: { ...found, before: layer === 0 ? `(decoded) ${found.before}` : found.before } };
  }
  return null;
}

export function testTree(
  shown: Value,
  key: string,
  masked: boolean,
  { search, secret, where = [] }: ValueTest,
): Tested {
  if ((secret && !masked) || !holdsWith(where, (comparison) => meeting(comparison, shown, key) !== undefined))
    return null;
  if (search !== undefined) return findInTree(shown, masked, search);
  // The field is put first, as it may be out of sight in a long value.
  for (const comparison of isContainer(shown) ? where.flat(2) : []) {
    const found = meeting(comparison, shown, key);
    if (found === undefined || isContainer(found)) continue;
    const [match, whole] = [found, shown].map((part) => oneLine(display(part, { limit: PREVIEW_LENGTH })));
    return {
      match: { before: `${fieldText(comparison.field)}: `, match: match ?? "", after: ` in ${whole}` },
    };
  }
  return {};
}

const MAX_LAYERS = 4;

/** What a value's strings hold that cannot be read in them as they stand. */
function* encodedIn(value: Value, layer: number): Generator<Value> {
  if (layer >= MAX_LAYERS) return;
  if (typeof value === "string") {
    const inner = /^(H4sI|e[AFJN])|\\/.test(value) ? innerOf(value)?.value : undefined;
    if (inner !== undefined) yield inner;
  } else if (isContainer(value)) {
    for (const item of value.items)
      if (typeof item === "string" || isContainer(item)) yield* encodedIn(item, layer);
  }
}

/** Tests what the user sees: decoded and masked. Of a DataFrame it sees only the column names. */
export function testValue(
  stored: StoredValue,
  key: string,
  test: ValueTest,
  sensitiveNames: readonly string[],
): Tested {
  const masker = new Masker(sensitiveNames);
  const value = tryDecode(stored);
  if (value === undefined && isPickle(stored.bytes)) return null;
  const shown = value === undefined ? damagedText(stored.bytes, key, masker) : maskXcom(value, key, masker);
  return value === undefined && test.where?.length ? null : testTree(shown, key, masker.found > 0, test);
}
