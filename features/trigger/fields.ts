import { Validator } from "@cfworker/json-schema";
import { AppError, checked } from "@/lib/errors";
import { jsonText } from "@/lib/values/json-text";
import { typeName, type Value } from "@/lib/values/tree";
import { parseTypedJson } from "./conf";
import type { ParamField } from "./models";

/** What the field's control shows for a member of the conf. */
export function fieldText(field: ParamField, value: Value | undefined): string {
  const { kind } = field;
  if (value === undefined || (value === null && kind !== "choice")) return "";
  if (kind === "mixed" && typeof value === "string" && value && mixedValue(field, value) === value)
    return value;
  return kind === "string" && typeof value === "string" ? value : jsonText(value);
}

/** What was typed, as a member of the conf; undefined leaves the member out. Throws an `AppError`. */
export function fieldValue(field: ParamField, typed: string): Value | undefined {
  const text = field.kind === "string" ? typed : typed.trim();
  if (text === "") {
    if (field.hiddenDefault) return undefined;
    if (field.nullable) return null;
    if (field.required) return undefined;
    if (field.kind === "string") return "";
    throw new AppError("bad_field", "Enter a value.");
  }
  if (field.kind === "string") return text;
  if (field.kind === "mixed") return mixedValue(field, text);
  return parseTypedJson(field.kind === "integer" || field.kind === "number" ? jsonNumber(text) : text);
}

const JSON_TYPES: Record<string, string[]> = {
  str: ["string"],
  int: ["integer", "number"],
  float: ["number"],
  bool: ["boolean"],
  list: ["array"],
  dict: ["object"],
  NoneType: ["null"],
};

/** For a parameter that takes text among other types: JSON of such a type, and else the text itself. */
function mixedValue({ schema }: ParamField, text: string): Value {
  const { value } = checked(() => parseTypedJson(text));
  const allowed: string[] = JSON.parse(schema).type;
  return value !== undefined && JSON_TYPES[typeName(value)]?.some((type) => allowed.includes(type))
    ? value
    : text;
}

/** Python's checks of `format` differ from the standard's, and with the packages installed. They are left to Airflow. */
const withoutFormats = (schema: string) =>
  JSON.parse(schema, (name, rule) => (name === "format" && typeof rule === "string" ? undefined : rule));

/** `+5`, `.5`, `5.` and `007` in JSON's spelling. The digits never pass through a float. */
function jsonNumber(text: string): string {
  const [, sign, whole = "", point, fraction, exponent = ""] =
    /^([+-]?)(\d*)(\.(\d*))?(e[+-]?\d+)?$/i.exec(text) ?? [];
  if (!whole && !fraction) {
    throw new AppError(
      "bad_field",
      "Enter a number, such as 1200 or 1.25: a point for decimals, and no commas.",
    );
  }
  const digits = `${whole.replace(/^0+/, "") || "0"}${point ? `.${fraction || "0"}` : ""}`;
  return `${sign === "-" ? "-" : ""}${digits}${exponent}`;
}

/** Why Airflow would refuse this member. Airflow has the last word, so a schema that cannot be run here passes. */
export function fieldProblem(field: ParamField, value: Value | undefined): string | undefined {
  if (value === undefined) return field.required ? "This parameter is required." : undefined;
  try {
    const { errors } = new Validator(withoutFormats(field.schema)).validate(JSON.parse(jsonText(value)));
    const error = errors.at(-1);
    const place = error?.instanceLocation.slice(2);
    return (
      error &&
      `${place ? `At ${place}: ` : ""}${error.error.replace(/^Instance\b/, "The value's").replace("value's does", "value does")}`
    );
  } catch {
    return undefined;
  }
}

/** The type and bounds, in a few words. */
export function fieldHint({ schema }: ParamField): string {
  const rules = JSON.parse(schema) as Record<string, unknown>;
  const wording = {
    type: "$",
    format: "$",
    minimum: "≥ $",
    exclusiveMinimum: "> $",
    maximum: "≤ $",
    exclusiveMaximum: "< $",
    minLength: "length ≥ $",
    maxLength: "length ≤ $",
    minItems: "items ≥ $",
    maxItems: "items ≤ $",
    pattern: "matches $",
  };
  return Object.entries(wording)
    .filter(([rule]) => rules[rule] !== undefined)
    .map(([rule, words]) => words.replace("$", () => [rules[rule]].flat().join(" or ")))
    .join(", ");
}
