/** Conditions on a value, spelled as in Python. They are only ever read, never evaluated as code. */

import { AppError } from "../errors";
import { unescaped } from "../python/escapes";
import { clip } from "../text/text";
import type { Value } from "../values/tree";
import { atom, integer, isSequence, sequence } from "../values/tree";

export const MAX_CONDITION_LENGTH = 500;
export const WHOLE_VALUE = "value";

export interface FieldName {
  /** The first is a field of the value, the key of an XCom, or `value`. */
  steps: (string | number)[];
  /** It stands inside `len()`. */
  isLength: boolean;
}

export interface Comparison {
  field: FieldName;
  /** `in` has the field among the literal's items, and `has` the literal among the field's. */
  test: "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "has" | "has not";
  literal: Value;
}

/** It holds if all the comparisons of any one list do. */
export type Condition = Comparison[][];

const SPELLINGS: Record<string, Comparison["test"]> = {
  ...{ "=": "==", "===": "==", is: "==", "<>": "!=", "!==": "!=", "≠": "!=", "is not": "!=" },
  ...{ "=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=" },
};
const MIRRORED: Record<string, Comparison["test"]> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  in: "has",
  "not in": "has not",
};
const WORDS: Record<string, Value> = { none: null, null: null, true: true, false: false };

const OPERATOR = /[=!]==?|<>|[<>]=|=[<>]|[<>=≠≤≥]|(is\s+not|not\s+in|is|in)(?![\p{L}\p{N}_])/iuy;
const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_-]*/uy;
const STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[‘’]([^‘’']*)[‘’']|[“”„]([^“”"]*)[“”"]/sy;
const TIME = /\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?/iy;
const NUMBER = /[-+−]?\s*(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?/iy;
const GROUPED_NUMBER = /[-+−]?\d{1,3}(,\d{3})+(\.\d+)?(?!\d)/y;

type Operand = { field: FieldName } | { literal: Value };

class Reader {
  private at = 0;

  constructor(private readonly text: string) {}

  condition(): Condition | undefined {
    const condition: Condition = [];
    do {
      const all: Comparison[] = [];
      do {
        const chain = this.chain();
        if (!chain) return undefined;
        all.push(...chain);
      } while (this.take(/and\b|&&/iy));
      condition.push(all);
    } while (this.take(/or\b|\|\|/iy));
    return this.take(/$/y) && condition;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    while (/\s/.test(this.text[this.at] ?? "")) this.at++;
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    this.at += match?.[0].length ?? 0;
    return match;
  }

  /** One comparison, or several as in `0 < rows < 100`. */
  private chain(): Comparison[] | undefined {
    const comparisons: Comparison[] = [];
    let left = this.operand();
    for (let operator = this.take(OPERATOR); left && operator; operator = this.take(OPERATOR)) {
      const right = this.operand();
      const comparison = right && compared(left, operator[0].toLowerCase().replace(/\s+/, " "), right);
      if (!comparison) return undefined;
      comparisons.push(comparison);
      left = right;
    }
    return comparisons.length > 0 ? comparisons : undefined;
  }

  private operand(): Operand | undefined {
    const start = this.at;
    const literal = this.literal(false);
    if (literal !== undefined) return { literal };
    this.at = start;
    const isLength = !!this.take(/len\s*\(/iy);
    const steps: FieldName["steps"] = [];
    for (let step: string | number | undefined = this.take(NAME)?.[0]; step !== undefined; step = this.step())
      steps.push(step);
    return steps.length > 0 && (!isLength || this.take(/\)/y)) ? { field: { steps, isLength } } : undefined;
  }

  private step(): string | number | undefined {
    const start = this.at;
    const name = this.take(/\./y) && this.take(NAME)?.[0];
    const index = name ?? (this.take(/\[/y) && this.literal(true));
    if ((typeof index === "string" || typeof index === "number") && (name || this.take(/\]/y))) return index;
    this.at = start;
    return undefined;
  }

  private literal(isItem: boolean): Value | undefined {
    const quoted = this.take(STRING);
    if (quoted) return unescaped(quoted.slice(1).join(""));
    const time = this.take(TIME);
    if (time) return time[0];
    const digits = ((!isItem && this.take(GROUPED_NUMBER)) || this.take(NUMBER))?.[0]
      .replace("−", "-")
      .replace(/[\s,_]|^\+/g, "");
    if (digits) return /^-?\d+$/.test(digits) ? integer(BigInt(digits)) : atom("float", digits);
    const word = this.take(/(none|null|true|false)(?![\p{L}\p{N}_.[-])/iuy);
    if (word) return WORDS[word[0].toLowerCase()];
    if (isItem || !this.take(/[[({]/y)) return undefined;
    const items: Value[] = [];
    while (!this.take(/[\])}]/y)) {
      const item = this.literal(true);
      if (item === undefined) return undefined;
      items.push(item);
      this.take(/,/y);
    }
    return sequence("list", items);
  }
}

function compared(left: Operand, spelled: string, right: Operand): Comparison | undefined {
  const test = SPELLINGS[spelled] ?? (spelled as Comparison["test"]);
  if ("literal" in left)
    return "field" in right
      ? { field: right.field, test: MIRRORED[test] ?? test, literal: left.literal }
      : undefined;
  // `status == ok` can only mean the word. `user=admin` is more likely text to search for.
  const isWord =
    "field" in right &&
    ["==", "!="].includes(spelled) &&
    right.field.steps.length === 1 &&
    !right.field.isLength;
  const literal = "literal" in right ? right.literal : isWord ? right.field.steps[0] : undefined;
  if (literal === undefined || (test.endsWith("in") && !isSequence(literal))) return undefined;
  if (spelled.startsWith("is") && literal !== null && typeof literal !== "boolean") return undefined;
  return { field: left.field, test, literal };
}

/** Undefined for text that is not a condition. */
export const readCondition = (text: string) => new Reader(text).condition();

export function parseCondition(text: string): Condition {
  const condition = readCondition(text);
  if (condition) return condition;
  const examples = `rows < 100, status != "ok", 4711 in customers or error is not None`;
  throw new AppError(
    "bad_filter",
    `"${clip(text.trim(), 80)}" is not a condition. Write it like ${examples}.`,
  );
}
