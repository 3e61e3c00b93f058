/** Whether a value is a secret, given what its name says. Trees and text are both judged here. */
import { type Names, namesPassword, type Secrecy } from "./names";
import { ACCOUNT_PARTS, ATTRIBUTES, isCommon, isPlainWord, STATES, wordsOf } from "./words";

const NUMBER = /^[+-]?(\d[\d,_]*(\.\d*)?|\.\d+)(e[+-]?\d+)?[km%]?$/i;
const LONG_INTEGER = /^\d{6,}$/;
/** A mask, or the place where a secret is filled in later. */
const PLACEHOLDER = /^(\*+|…|\.\.\.|\$[A-Z_]+|\$\{\w+\}|\{\{.*\}\}|%s|%\(\w+\)s)?$/;
const SYSTEM_PATH = /^\/(home|Users|etc|opt|tmp|usr|var|run|mnt|srv|app|root|data)(\/[\w.@-]*)*$/;
const TIME = /^(\w+__)?\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?$/;
/** What an address holds of secrets is found by its format. */
const ADDRESS = /^[a-z][\w+.-]*:\/\/|^[a-z\d_.-]*(\/[a-z\d_.=-]+)+$/;
const MIN_LENGTH = 5;
const MAX_HARMLESS_LENGTH = 300;
const SECRET_INSIDE = /.(secret|passw)|(secret|password).{2}/i;

function isNeverSecret(text: string): boolean {
  if (text.length > MAX_HARMLESS_LENGTH) return false;
  return PLACEHOLDER.test(text) || STATES.has(text.toLowerCase()) || SYSTEM_PATH.test(text);
}

/** Whether it is unlike what a log says anyway, so that it can be blanked even with no name beside it. */
export function couldBeSecret(text: string): boolean {
  if (text.length < MIN_LENGTH || isNeverSecret(text) || TIME.test(text) || isCommon(text)) return false;
  if (NUMBER.test(text)) return LONG_INTEGER.test(text);
  return !isPlainWord(text) || SECRET_INSIDE.test(text);
}

/** `leaf` is a string's content, or a number, boolean or None as it is spelled. */
export function hides(secrecy: Secrecy, leaf: string): boolean {
  const text = leaf.trim();
  if (isNeverSecret(text)) return false;
  if (secrecy === "certain") return true;
  if (NUMBER.test(text)) return secrecy === "likely" && LONG_INTEGER.test(text);
  if (secrecy === "likely") return true;
  return (
    couldBeSecret(text.replace(/^[#▁Ġ<[|/]+|[>\]|.,!?]+$/g, "")) && !/\s/.test(text) && !ADDRESS.test(text)
  );
}

/** In a hidden dict, the `region` or `user` beside the secret must not be blanked all over a log. */
export function describesOnly(key: string): boolean {
  const last = wordsOf(key).at(-1) ?? "";
  return (ATTRIBUTES.has(last) || ACCOUNT_PARTS.has(last)) && !namesPassword(key);
}

/**
 * In `credentials = {"user": …, "password": …}` the members say which of them is the secret. Given a dict's keys,
 * this tells the members that give no cause to hide the whole of it.
 */
export function selfExplained(
  keys: readonly unknown[],
  secrecy: Secrecy,
  names: Names,
): (key: unknown) => boolean {
  const isNamed = (key: unknown) => typeof key === "string" && names.secrecyOf(key) === "certain";
  if (secrecy === "certain" || !keys.some(isNamed)) return () => false;
  return (key) => isNamed(key) || (typeof key === "string" && describesOnly(key));
}
