import type { ValueSummary } from "../airflow/models";
import { Masker } from "../secrets/masker";
import { maskText } from "../secrets/text";
import { maskValue, maskXcom } from "../secrets/tree";
import { clip } from "../text/text";
import { decodeValue, isPickle, type StoredValue, textOf } from "../values/decode";
import { display, quote } from "../values/display";
import { describeFrames } from "../values/frame-preview";
import { typeName, type Value } from "../values/tree";

export const PREVIEW_LENGTH = 200;
const DAMAGED_LENGTH = 4096;

export function tryDecode(stored: StoredValue): Value | undefined {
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

export const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");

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
