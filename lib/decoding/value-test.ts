/** Tests a value for a search, a condition or a secret. */

import { holdsWith, meeting } from "../conditions/meet";
import type { Condition } from "../conditions/parse";
import { fieldText } from "../conditions/spell";
import { withoutMasks } from "../secrets/mask";
import { Masker } from "../secrets/masker";
import { maskXcom } from "../secrets/tree";
import type { StoredValue } from "../values/decode";
import { isPickle } from "../values/decode";
import { display, displayUnescaped } from "../values/display";
import { innerOf } from "../values/inner";
import type { Excerpt } from "../values/match";
import { excerpt, literalPattern } from "../values/match";
import type { Value } from "../values/tree";
import { isContainer } from "../values/tree";
import { damagedText, oneLine, PREVIEW_LENGTH, tryDecode } from "./summary";

const EXCERPT_LEAD = 30;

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
