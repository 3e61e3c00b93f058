import { clip } from "../text";
import type { ValueSummary } from "../xcom";
import { decodeValue, isPickle, type StoredValue, textOf } from "./decode";
import { display, displayUnescaped, quote } from "./display";
import { describeFrames } from "./frame-preview";
import { maskValue, maskXcom } from "./mask";
import { maskText } from "./mask-text";
import { type Excerpt, excerpt, literalPattern } from "./match";
import { MASK, Secrets } from "./secrets";
import { typeName, type Value } from "./tree";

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
export function damagedText(bytes: Uint8Array, key: string, secrets: Secrets): string {
  if (secrets.isSensitive(key)) return quote(MASK);
  return isPickle(bytes) ? "(a pickle that cannot be read)" : maskText(textOf(bytes), secrets);
}

const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");

/** Never throws: a damaged value gives its raw, masked start. */
export function summarizeValue(
  stored: StoredValue,
  key: string,
  sensitiveNames: readonly string[],
): ValueSummary {
  const secrets = new Secrets(sensitiveNames);
  const value = tryDecode(stored);
  if (value === undefined) {
    const text = damagedText(stored.bytes.subarray(0, DAMAGED_LENGTH), key, secrets);
    return { type: "unknown", preview: oneLine(clip(text, PREVIEW_LENGTH)) };
  }
  const preview = display(maskXcom(value, key, secrets), { limit: PREVIEW_LENGTH });
  return { type: typeName(value), preview: oneLine(preview) };
}

/** A run's conf, JSON or pickled, as a masked tree. One that cannot be read comes back as its masked text. */
export function maskedConf(stored: StoredValue, sensitiveNames: readonly string[]): Value {
  const secrets = new Secrets(sensitiveNames);
  const value = tryDecode(stored);
  return value === undefined ? damagedText(stored.bytes, "", secrets) : maskValue(value, secrets);
}

function findInText(text: string, needle: string): Excerpt | null {
  const found = excerpt(text, literalPattern(needle), EXCERPT_LEAD, PREVIEW_LENGTH);
  return found && { before: oneLine(found.before), match: oneLine(found.match), after: oneLine(found.after) };
}

/** A string's quotes and backslashes match whether the needle escapes them or not. */
export function findInTree(masked: Value, needle: string): Excerpt | null {
  return (
    findInText(displayUnescaped(masked), needle) ??
    (needle.includes("\\") ? findInText(display(masked), needle) : null)
  );
}

/** Searches what the user sees: decoded and masked. Of a DataFrame it sees only the column names. */
export function findInValue(
  stored: StoredValue,
  key: string,
  needle: string,
  sensitiveNames: readonly string[],
): Excerpt | null {
  const secrets = new Secrets(sensitiveNames);
  const value = tryDecode(stored);
  if (value !== undefined) return findInTree(maskXcom(value, key, secrets), needle);
  return isPickle(stored.bytes) ? null : findInText(damagedText(stored.bytes, key, secrets), needle);
}
