/** Finds what is odd in a value, beside the values that the task has succeeded with. */

import { lengthOf } from "@/lib/conditions/meet";
import { MASK } from "@/lib/secrets/mask";
import { plural } from "@/lib/text/format";
import { display, plainText } from "@/lib/values/display";
import { pointerStep, pointerSteps } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { field, isContainer, isMapping, itemsOf, numberText, typeName } from "@/lib/values/tree";
import { namesALabel } from "../fields/drift/numbers";
import { kindOfValue, successorOf } from "../fields/drift/shapes";
import { numberWords } from "../fields/drift/words";
import type { Clues } from "./clues";
import type { Suspect } from "./models";

const MAX_DEPTH = 8;
const MAX_FIELDS = 200;
const MAX_USUAL_WORDS = 8;

interface Oddity {
  kind: Suspect["kind"];
  /** A JSON Pointer. */
  path: string;
  /** What follows the field's name. */
  words: string;
  named: boolean;
}

interface Spot {
  value: Value;
  path: string;
}

/** What stands at one place of a value. Inside a list that is many things, one for each item. */
interface Evidence {
  now: Spot[];
  /** In the last success. */
  last: Value[];
  /** In the successes before. What they had too is no oddity, unless the exception names it. */
  older: Value[];
}

/** A backtick would pass for the start of a name. */
export const brief = (value: Value | undefined) =>
  value === null ? "None" : display(value ?? null, { limit: 60 }).replaceAll("`", "\\u0060");

export const nameAt = (path = "") => pointerSteps(path).findLast((step) => !/^\d+$/.test(step)) ?? "";
const sizeOf = (value: Value) => (typeof value === "string" ? value.length : lengthOf(value));
const withExample = (value: Value) =>
  value === null || isContainer(value) ? kindOfValue(value) : `${kindOfValue(value)} (${brief(value)})`;

/** Dates, counters and ids in a text differ in every run. */
export const withoutNumbers = (text: string) => text.replace(/[\da-f][\da-f-]{7,}|\d+/gi, "0");

function keysIn(values: Value[]): string[] {
  const keys = new Set<string>();
  for (const value of values)
    for (const key of isMapping(value) ? value.keys : [])
      if (typeof key === "string" && keys.size < MAX_FIELDS) keys.add(key);
  return [...keys];
}

function oddKinds({ now, last, older }: Evidence, clues: Clues): Oddity[] {
  const [lastKinds, olderKinds] = [new Set(last.map(kindOfValue)), new Set(older.map(kindOfValue))];
  const firstOfEach = new Map(now.toReversed().map((spot) => [kindOfValue(spot.value), spot]));
  return [...firstOfEach].flatMap(([kind, { value, path }]): Oddity | [] => {
    const named =
      value === null
        ? clues.blamesNone
        : clues.names(typeName(value)) || (!isContainer(value) && clues.quotes(plainText(value)));
    if (last.length === 0 || lastKinds.has(kind) || (olderKinds.has(kind) && !named)) return [];
    return {
      kind: value === null ? "empty" : "type",
      path,
      named,
      words: `is ${withExample(value)}; it was ${withExample(last[0] ?? null)}`,
    };
  });
}

function oddEmptiness({ now, last, older }: Evidence, clues: Clues): Oddity[] {
  const [empty, named] = [now.find(({ value }) => sizeOf(value) === 0), clues.blamesNothingThere];
  const full = last.find((value) => sizeOf(value));
  if (!empty || full === undefined || [...last, ...(named ? [] : older)].some((value) => sizeOf(value) === 0))
    return [];
  const was = isContainer(full) ? `it had ${plural(sizeOf(full) ?? 0, "item")}` : `it was ${brief(full)}`;
  return [{ kind: "empty", path: empty.path, named, words: `is empty (${brief(empty.value)}); ${was}` }];
}

/** Whether a number would stand out in a chart of the others. The fewer those are, the further out it must be. */
function standsOut(number: number, low: number, high: number, count: number): boolean {
  if (number >= low && number <= high) return false;
  if (Number.isNaN(number) || (number <= 0 && low > 0 && (number < 0 || low > 3 || count > 2))) return true;
  const [distance, level] = [Math.max(low - number, number - high), Math.abs(number < low ? low : high)];
  if ([number, low, high].every(Number.isInteger) && distance <= 5) return false;
  const factor = count >= 5 ? 2 : 3;
  const isMultiple = Math.abs(number) > level * factor || Math.abs(number) < level / factor;
  return (
    (isMultiple && distance > (high - low) / 4) ||
    (count >= 5 && distance > 3 * (high - low) && distance > 0.2 * level)
  );
}

function oddNumbers({ now, last, older }: Evidence, clues: Clues): Oddity[] {
  const asNumber = (value: Value) => (numberText(value) === null ? undefined : Number(numberText(value)));
  const asLength = (value: Value) =>
    (isContainer(value) && !isMapping(value) && lengthOf(value)) || undefined;
  return (namesALabel(nameAt(now[0]?.path)) ? [asLength] : [asNumber, asLength]).flatMap(
    (measure): Oddity | [] => {
      const good = [...last, ...older].flatMap((value) => measure(value) ?? []).sort((a, b) => a - b);
      const [low = 0, high = 0] = [good[0], good.at(-1)];
      const isZeroBlamed = (number?: number) => number === 0 && low > 0 && clues.blamesNothingThere;
      const odd =
        good.length > 0 &&
        now.find(
          ({ value }) =>
            isZeroBlamed(measure(value)) || standsOut(measure(value) ?? low, low, high, good.length),
        );
      if (!odd) return [];
      const [number, digits] = [measure(odd.value), numberText(odd.value)];
      const range = [...new Set([low, high])].map((end) => numberWords(String(end))).join(" to ");
      const words =
        digits === null
          ? `has ${plural(number ?? 0, "item")}; it had ${range}`
          : `is ${numberWords(digits)}; it was ${range}`;
      return {
        kind: "number",
        path: odd.path,
        words,
        named: isZeroBlamed(number) || (digits !== null && clues.names(digits)),
      };
    },
  );
}

function oddWords({ now, last, older }: Evidence, clues: Clues): Oddity[] {
  const isWord = (value: Value) => typeof value === "boolean" || (typeof value === "string" && value !== "");
  const words = [...last, ...older].filter(isWord);
  const good = words.map(String);
  const isFew = (forms: Set<string>) => forms.size <= MAX_USUAL_WORDS && forms.size * 2 <= good.length;
  const spell = isFew(new Set(good)) ? String : withoutNumbers;
  const usual = new Set(good.map((text) => spell(text)));
  const unseen =
    good.length > 0 ? now.filter(({ value }) => isWord(value) && !usual.has(spell(String(value)))) : [];
  const blamed = unseen.find(({ value }) => clues.names(String(value)));
  // One earlier value cannot tell what differs in every run. A plain word seldom does, and neither does punctuation.
  const outline = (text: string) =>
    /^[\p{L} _]{1,30}$/u.test(text) ? text : text.replace(/[\p{L}\p{N}_]+/gu, "a");
  const odd =
    blamed ??
    unseen.find(
      ({ value }) => isFew(usual) || (good.length === 1 && outline(String(value)) !== outline(good[0] ?? "")),
    );
  return odd
    ? [
        {
          kind: "value",
          path: odd.path,
          named: !!blamed,
          words: `is ${brief(odd.value)}; it was ${good.length > 1 ? "never that, but such as " : ""}${brief(words[0])}`,
        },
      ]
    : [];
}

function oddFields({ now, last, older }: Evidence, clues: Clues): Oddity[] {
  const filled = (value: Value) => isMapping(value) && value.keys.length > 0;
  const [objects, lastObjects, olderObjects] = [
    now.filter(({ value }) => filled(value)),
    last.filter(filled),
    older.filter(filled),
  ];
  if (lastObjects.length === 0) return [];
  const lacks = (name: string) => (value: Value) => field(value, name) === undefined;
  const names = [
    ...new Set([...keysIn(lastObjects.slice(0, 1)), ...(clues.missingKey ? [clues.missingKey] : [])]),
  ];
  const came = keysIn(objects.map(({ value }) => value)).filter((name) => lastObjects.every(lacks(name)));
  // An object that is keyed by dates or ids has other keys in every run.
  const hasTwin = (name: string, others: string[]) =>
    /\d{3}/.test(name) && others.some((other) => withoutNumbers(other) === withoutNumbers(name));
  const gone = names.flatMap((name) => {
    const spot = objects.find(({ value }) => lacks(name)(value));
    const isUsual =
      lastObjects.some(lacks(name)) ||
      (!clues.quotes(name) && (olderObjects.some(lacks(name)) || hasTwin(name, came)));
    return spot && !isUsual ? { name, spot } : [];
  });
  const renamed = new Set<string>();
  const removals = gone.map(({ name, spot }): Oddity => {
    const about = (one: string) => ({
      name: one,
      kind: kindOfValue(field(one === name ? lastObjects[0] : spot.value, one) ?? null),
    });
    const successor = successorOf(
      name,
      came.filter((one) => !renamed.has(one) && !lacks(one)(spot.value)),
      gone.length - 1,
      about,
    );
    if (successor) renamed.add(successor);
    const words = successor ? `is gone, and \`${successor}\` is there instead` : "is gone";
    return { kind: "field_removed", path: spot.path + pointerStep(name), named: clues.names(name), words };
  });
  const additions = came
    .filter(
      (name) =>
        !renamed.has(name) &&
        (clues.quotes(name) || (olderObjects.every(lacks(name)) && !hasTwin(name, names))),
    )
    .map((name): Oddity => {
      const path = objects.find(({ value }) => !lacks(name)(value))?.path + pointerStep(name);
      return { kind: "field_added", path, named: clues.quotes(name), words: "is new" };
    });
  return [...removals, ...additions];
}

/** With nothing to compare with, only what the exception itself points at. */
function blamedAlone({ now, last }: Evidence, clues: Clues, depth: number): Oddity[] {
  const key = clues.missingKey;
  const blamed = ({ value, path }: Spot): Oddity | [] => {
    if (value === null || sizeOf(value) === 0) {
      const named = value === null ? clues.blamesNone : clues.blamesNothingThere;
      return named || depth === 0
        ? { kind: "empty", path, named, words: value === null ? "is None" : `is empty (${brief(value)})` }
        : [];
    }
    if (!isContainer(value))
      return clues.quotes(plainText(value))
        ? { kind: "value", path, named: true, words: `is ${brief(value)}` }
        : [];
    const alike =
      key &&
      field(value, key) === undefined &&
      successorOf(key, keysIn([value]), 1, (name) => ({ name, kind: "" }));
    return alike
      ? {
          kind: "field_removed",
          path: path + pointerStep(key),
          named: true,
          words: `is not there, but \`${alike}\` is`,
        }
      : [];
  };
  return last.length > 0 ? [] : now.slice(0, 1000).flatMap(blamed).slice(0, 1);
}

export function odditiesIn(evidence: Evidence, clues: Clues, depth = 0): Oddity[] {
  const isShown = (value: Value) => value !== MASK;
  const [now, last, older] = [
    evidence.now.filter(({ value }) => isShown(value)),
    evidence.last.filter(isShown),
    evidence.older.filter(isShown),
  ];
  if (now.length === 0 || depth > MAX_DEPTH) return [];
  const found = [oddKinds, oddEmptiness, oddFields, oddNumbers, oddWords, blamedAlone].flatMap((find) =>
    find({ now, last, older }, clues, depth),
  );

  const inside = (parts: (value: Value) => [step: string, part: Value][]): Oddity[] => {
    const [lastParts = [], olderParts = []] = [last, older].map((values) =>
      values.flatMap(parts).map(([, part]) => part),
    );
    const nowParts = now.flatMap(({ value, path }) =>
      parts(value).map(([step, part]) => ({ value: part, path: path + pointerStep(step) })),
    );
    return odditiesIn({ now: nowParts, last: lastParts, older: olderParts }, clues, depth + 1);
  };
  return [
    ...found,
    ...inside((value) => (isMapping(value) ? [] : itemsOf(value).map((item, at) => [String(at), item]))),
    ...keysIn(now.map(({ value }) => value)).flatMap((name) =>
      inside((value) => (field(value, name) === undefined ? [] : [[name, field(value, name) ?? null]])),
    ),
  ];
}
