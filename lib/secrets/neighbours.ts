/** The ways in which one item of a list or dict names another. Trees and text are both read by these rules. */
import type { Names, Secrecy } from "./names";
import { isCommon } from "./words";

const FLAG = /^--?[a-z][\w.-]*$/i;
/** Switches, which take no value. */
const SWITCH = /^--?(no|ask|use|with|without|show|prompt|skip|disable|enable)[_-]/i;

export const takesValue = (flag: string) => FLAG.test(flag) && !SWITCH.test(flag);

export const startsPair = (name: string) => !name.startsWith("-");

/** Whether what follows a flag, or a name in a pair, is its value and not the next flag or column. */
export const followsAsValue = (text: string) =>
  !/^(--[a-z][a-z.-]*(=|$)|-[a-z]$)/i.test(text) && !isCommon(text);

const NAME_KEY = /(name|key|variable|var|header|param|parameter|option|property|field|setting|env|type)$/i;
const VALUE_KEY = /(values?|(?<![a-z])(val|default))$/i;

export const isNameKey = (key: string) => NAME_KEY.test(key);
export const isValueKey = (key: string) => VALUE_KEY.test(key);

/** With `path` and `kwargs`, the fields of a serialized `ObjectStoragePath`. */
export const STORAGE_PATH_KEY = "conn_id";

/**
 * The secrecy that the members of one dict give to each other, as in `{"value": …, "name": "DB_PASSWORD"}`.
 * Undefined when they give none. `texts` holds the members that are strings.
 */
export function entrySecrecy(
  keys: readonly unknown[],
  texts: readonly unknown[],
  names: Names,
): ((key: string) => Secrecy | undefined) | undefined {
  if (keys.includes(STORAGE_PATH_KEY) && keys.includes("path"))
    return (key) => (key === "kwargs" ? "certain" : undefined);
  for (const [at, key] of keys.entries()) {
    const text = texts[at];
    const secrecy =
      typeof key === "string" && typeof text === "string" && isNameKey(key) && names.secrecyOf(text);
    if (secrecy) return (other) => (isValueKey(other) ? secrecy : undefined);
  }
  return undefined;
}
