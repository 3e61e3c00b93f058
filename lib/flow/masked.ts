import type { LogMasker } from "../logs/mask";
import type { StoredValue } from "../values/decode";
import { plainText } from "../values/display";
import { maskedConf } from "../values/summary";
import { isMapping } from "../values/tree";

const MAX_TEXT_LENGTH = 20_000;

/**
 * A run's conf or a task's rendered fields, by name.
 * They hold pulled values with no key beside them, so they go through the mask that logs do.
 */
export function maskedFields(stored: StoredValue, sensitiveNames: string[], masker: LogMasker) {
  const value = maskedConf(stored, sensitiveNames);
  if (value === null) return [];
  const { keys, items } = isMapping(value) ? value : { keys: ["value"], items: [value] };
  return items.map((item, at) => {
    const text = masker.text(plainText(item));
    const shown = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}… (cut short)` : text;
    return { name: plainText(keys[at] ?? null), text: shown };
  });
}
