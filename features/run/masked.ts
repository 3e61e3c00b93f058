import { maskedConf } from "@/lib/decoding/summary";
import type { Masker } from "@/lib/secrets/masker";
import type { StoredValue } from "@/lib/values/decode";
import { plainText } from "@/lib/values/display";
import { isMapping } from "@/lib/values/tree";

const MAX_TEXT_LENGTH = 20_000;

/** A run's conf or a task's rendered fields, by name. */
export function maskedFields(stored: StoredValue, masker: Masker) {
  const value = maskedConf(stored, masker);
  if (value === null) return [];
  const { keys, items } = isMapping(value) ? value : { keys: ["value"], items: [value] };
  return items.map((item, at) => {
    const text = plainText(item);
    const shown = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}… (cut short)` : text;
    return { name: plainText(keys[at] ?? null), text: shown };
  });
}
