/** The arguments of `xcom_pull`, as people write or paste them in Python or Jinja. */
import { constantOf } from "../python/constants";
import type { Argument } from "../python/syntax";
import { argumentsOf, calledName, parseExpression, parsePython, type Syntax } from "../python/syntax";
import type { Value } from "../values/tree";
import { isSequence, sequence } from "../values/tree";

export type Literal = string | number | boolean | null | Literal[];

/** Word processors and chat programs curl quotes, and not always the right way. */
const SPELLINGS = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#[^\n]*|[‘’][^‘’']*[‘’']|[“”„][^“”"]*[“”"]|[−~]/gs;
const MAX_RANGE = 1000;

/** Python of the same length. Jinja joins text with `~`. */
const asPython = (text: string) =>
  text.replace(SPELLINGS, (part) => {
    const quote = /^[‘’]/.test(part) ? "'" : /^[“”„]/.test(part) && '"';
    return quote ? quote + part.slice(1, -1) + quote : ({ "−": "-", "~": "+" }[part] ?? part);
  });

/** The arguments in a text that follows an opening bracket, and what follows them. Undefined if it never closes. */
export function bracketed(
  text: string,
  bracket: "(" | "[" = "(",
): { given: Argument[]; rest: string } | undefined {
  const start = bracket === "(" ? "f(" : "[";
  const [list] = parsePython(start + asPython(text)).descendants(
    bracket === "(" ? "ArgList" : "ArrayExpression",
  );
  if (list?.from !== start.length - 1) return undefined;
  const given =
    bracket === "(" ? argumentsOf(list.parent) : list.items?.map((parts) => ({ text: list.span(parts) }));
  return given && { given, rest: text.slice(list.to - start.length) };
}

function range(call: Syntax): Value | undefined {
  const bounds =
    calledName(call) === "range" ? (argumentsOf(call) ?? []).map(({ value }) => constantOf(value)) : [];
  const [from, to] = bounds.length === 1 ? [0, ...bounds] : bounds;
  if (typeof from !== "number" || typeof to !== "number" || bounds.length > 2 || to - from > MAX_RANGE)
    return undefined;
  return sequence(
    "list",
    Array.from({ length: to - from }, (_, at) => from + at),
  );
}

/** Undefined for anything else. Lists do not nest. */
export function asLiteral(value: Value): Literal | undefined {
  const isPlain = (item: Value) => item === null || typeof item !== "object";
  if (isSequence(value)) return value.items.every(isPlain) ? (value.items as Literal[]) : undefined;
  return isPlain(value) ? (value as Literal) : undefined;
}

/** Undefined for anything whose value only the running task knows. */
export function readLiteral(text: string): Literal | undefined {
  return asLiteral(constantOf(parseExpression(asPython(text)), range));
}
