import { typedTime } from "@/lib/conditions/meet";
import type { Comparison, FieldName } from "@/lib/conditions/parse";
import { itemsOf, numberText, type Value } from "@/lib/values/tree";

const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,39})(\.\d{1,40})?$/;
const PLAIN_TEXT = /^[^\p{C}\\]*$/u;

/** Undefined for a literal that Postgres would compare otherwise than `lib/conditions` does. */
function literalOf(literal: Value, needsOrder: boolean): string | undefined {
  const digits = numberText(literal);
  if (digits !== null) return PLAIN_NUMBER.test(digits) ? digits : undefined;
  const isPlain =
    typeof literal === "boolean" ||
    (typeof literal === "string" && PLAIN_TEXT.test(literal) && !typedTime(literal));
  return isPlain && !needsOrder ? JSON.stringify(literal) : undefined;
}

function stepOf(step: string | number): string | undefined {
  if (typeof step === "number")
    return Number.isInteger(step) && Math.abs(step) < 1e9
      ? `[${step < 0 ? `last - ${-step - 1}` : step}]`
      : undefined;
  // Two underscores start the members of Airflow's envelopes, which are not fields.
  return PLAIN_TEXT.test(step) && !step.startsWith("__") ? `.${JSON.stringify(step)}` : undefined;
}

function predicateOf(field: string, { test, literal }: Comparison): string | undefined {
  if (literal === null) return test === "!=" ? `${field} != null` : undefined;
  const isAmong = test === "in" || test === "not in";
  const literals = (isAmong ? itemsOf(literal) : [literal]).map((one) => literalOf(one, /[<>]/.test(test)));
  if (literals.length === 0 || literals.includes(undefined)) return undefined;
  const [subject, operator] = test.startsWith("has") ? [`${field}[*]`, "=="] : [field, isAmong ? "==" : test];
  const any = literals.map((one) => `${subject} ${operator} ${one}`).join(" || ");
  return test.includes("not") ? `!(${any})` : any;
}

/**
 * A comparison in Postgres's JSON path language. In strict mode it is unknown, not false, for a missing field and for
 * unlike types. So it is false only for a plain stored value, which decoding would not change.
 */
export function jsonPathOf(steps: FieldName["steps"], comparison: Comparison): string | undefined {
  const spelled = steps.map(stepOf);
  if (spelled.includes(undefined)) return undefined;
  const predicate = predicateOf(
    `$${spelled.join("")}${comparison.field.isLength ? ".size()" : ""}`,
    comparison,
  );
  return predicate && `strict ${predicate}`;
}
