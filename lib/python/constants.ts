import type { Sequence, Value } from "../values/tree";
import { atom, integer, isAtom, itemsOf, mapping, sequence, stringOf } from "../values/tree";
import { unescaped } from "./escapes";
import type { Syntax } from "./syntax";

/** Stands for a part that only the running code knows. */
export const computed = (source: string) => atom("computed", source);

export const holdsComputed = (value: Value): boolean =>
  isAtom(value) ? value.type === "computed" : itemsOf(value).some(holdsComputed);

/** Airflow's templates spell these in lower case. */
const WORDS = new Map<string, Value>([
  ["none", null],
  ["null", null],
  ["true", true],
  ["false", false],
]);

const SEQUENCES: Record<string, Sequence["type"]> = {
  ArrayExpression: "list",
  TupleExpression: "tuple",
  SetExpression: "set",
};

function stringIn(source: string): Value | undefined {
  const [, prefix = "", , inside] = /^([a-z]*)("""|'''|"|')(.*)\2$/is.exec(source) ?? [];
  if (inside === undefined || /b/i.test(prefix)) return undefined;
  const text = /f/i.test(prefix) ? inside.replace(/([{}])\1/g, "$1") : inside;
  return /r/i.test(prefix) ? text : unescaped(text);
}

function numberIn(source: string): Value | undefined {
  const digits = source.replace(/[\s_]/g, "");
  if (/^-?\d+$/.test(digits)) return integer(BigInt(digits));
  return /^-?[\d.]+(e[+-]?\d+)?$/i.test(digits) ? atom("float", digits) : undefined;
}

/** What an expression spells out. `other` is asked about each part that is no literal, which else is `computed`. */
export function constantOf(node: Syntax | undefined, other?: (node: Syntax) => Value | undefined): Value {
  if (!node) return computed("");
  const inner = (parts: Syntax[]) => (parts.length === 1 ? constantOf(parts[0], other) : undefined);
  const all = <T>(parts: (T | undefined)[] | undefined) =>
    parts?.every((part) => part !== undefined) ? parts : undefined;

  function literal({ kind, text }: Syntax, whole: Syntax): Value | undefined {
    if (kind === "String" || (kind === "FormatString" && !whole.child("FormatReplacement")))
      return stringIn(text);
    if (kind === "Number" || kind === "UnaryExpression") return numberIn(text);
    if (["None", "Boolean", "VariableName"].includes(kind)) return WORDS.get(text.toLowerCase());
    if (kind === "ParenthesizedExpression") return inner(whole.items?.[0] ?? []);
    if (kind === "ContinuedString")
      return all(whole.children.map((part) => stringOf(constantOf(part))))?.join("");
    if (kind === "DictionaryExpression") {
      const [keys, items] = [0, 2].map((at) =>
        all(whole.items?.map((parts) => (parts.length === 3 ? inner(parts.slice(at, at + 1)) : undefined))),
      );
      return keys && items && mapping(keys, items);
    }
    const items = SEQUENCES[kind] && all(whole.items?.map(inner));
    return items ? sequence(SEQUENCES[kind] ?? "list", items) : undefined;
  }

  const value = literal(node, node);
  if (value !== undefined) return value;
  const given = other?.(node);
  return given === undefined ? computed(node.text) : given;
}
