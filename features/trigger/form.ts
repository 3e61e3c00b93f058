import { unwrap } from "@/db/definitions/document";
import { AppError } from "@/lib/errors";
import type { Masker } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import { decodeValue, isPickle } from "@/lib/values/decode";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { field, isAtom, isSequence, mapping, stringOf, typeName, type Value } from "@/lib/values/tree";
import { type Conf, confText, isJson, toConf } from "./conf";

type FieldKind = "string" | "integer" | "number" | "boolean" | "choice" | "several" | "mixed" | "json";

export interface ParamField {
  name: string;
  title?: string;
  description?: string;
  /** The description is Markdown. */
  markdown: boolean;
  section?: string;
  kind: FieldKind;
  /** Airflow refuses a run without it. */
  required: boolean;
  nullable: boolean;
  /** Its default is a secret or is not JSON. Left empty, it stays out of the conf, and Airflow applies the default. */
  hiddenDefault: boolean;
  /** `value` is JSON text. For a text field they are only suggestions. */
  choices: { label: string; value: string }[];
  /** JSON Schema, as text. */
  schema: string;
}

export interface TriggerForm {
  fields: ParamField[];
  /** The conf to start from. */
  conf: string;
  /** Members of the earlier run's conf that were left out, being masked or not JSON. */
  withheld: string[];
}

const KINDS: Record<string, FieldKind> = {
  ...{ string: "string", integer: "integer", number: "number", boolean: "boolean" },
  ...{ str: "string", int: "number", float: "number", bool: "boolean" },
};

/** The form for a serialized DAG, filled with its defaults and then with the conf of an earlier run. */
export function triggerForm(dag: Value, earlierConf: Value, masker: Masker): TriggerForm {
  const showable = (name: string, value: Value) =>
    isJson(value) && jsonText(maskXcom(value, name, masker)) === jsonText(value);
  const conf: Conf = new Map();
  const fields = paramsOf(dag).map(([name, param]): ParamField => {
    const schema = unwrap(field(param, "schema") ?? mapping([], []));
    const value = defaultOf(param);
    const types = listOf(field(schema, "type"));
    const options = listOf(field(schema, "enum"));
    const offered = listOf(field(field(schema, "items"), "enum") ?? field(schema, "examples"));
    const nullable = types.length === 0 ? value === null : types.includes("null");
    const required = (isAtom(value) && value.type === "arg_not_set") || (value === null && !nullable);
    if (!required && showable(name, value)) conf.set(name, value);

    const named = types.length === 0 ? [typeName(value)] : types.filter((type) => type !== "null");
    const labels = field(schema, "values_display");
    const isText = named.includes("string");
    const single = named[0] === "array" && offered.length > 0 ? "several" : KINDS[String(named[0])];
    const kind = named.length === 1 ? single : isText ? "mixed" : undefined;
    const markdown = stringOf(field(schema, "description_md"));
    return {
      name,
      title: stringOf(field(schema, "title")),
      description: markdown ?? stringOf(field(param, "description")),
      markdown: markdown !== undefined,
      section: stringOf(field(schema, "section")),
      kind: options.length > 0 ? "choice" : (kind ?? "json"),
      required,
      nullable,
      hiddenDefault: !required && !conf.has(name),
      choices: (options.length > 0 ? options : kind === "several" || kind === "string" ? offered : []).map(
        (option) => {
          const text = stringOf(option) ?? jsonText(option);
          return {
            label:
              stringOf(field(labels, text) ?? (option === null ? field(labels, "None") : undefined)) ?? text,
            value: jsonText(option),
          };
        },
      ),
      schema: isJson(schema) ? jsonText(schema) : "{}",
    };
  });

  const withheld: string[] = [];
  for (const [name, value] of toConf(earlierConf)) {
    if (showable(name, value)) conf.set(name, value);
    else {
      conf.delete(name);
      withheld.push(name);
    }
  }
  return { fields, conf: confText(conf), withheld };
}

/** The stored conf of a run. */
export function earlierConf(bytes: Uint8Array): Value {
  try {
    return isPickle(bytes) || bytes.length === 0
      ? decodeValue({ bytes })
      : parseJson(new TextDecoder().decode(bytes));
  } catch {
    throw new AppError("bad_conf", "That run's conf cannot be read. Trigger the DAG afresh instead.", 422);
  }
}

const defaultOf = (param: Value) =>
  unwrap(field(param, "__class") === undefined ? param : (field(param, "default") ?? null));

export function paramDefaults(dag: Value): Value {
  const params = paramsOf(dag);
  return mapping(
    params.map(([name]) => name),
    params.map(([, param]) => defaultOf(param)),
  );
}

/** An object up to Airflow 2.9.2, and a list of pairs since. */
function paramsOf(dag: Value): [string, Value][] {
  const params = field(dag, "params");
  if (!isSequence(params)) return [...toConf(params)];
  return params.items.filter(isSequence).map(({ items }) => [String(items[0]), items[1] ?? null]);
}

function listOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  return isSequence(value) ? value.items : [value];
}

export interface DagSummary {
  dagId: string;
  description: string | null;
  isPaused: boolean;
  /** The schedule in words. */
  schedule: string | null;
}

/** The answer of `GET /api/trigger/form`. */
export interface DagForm extends TriggerForm {
  dag: DagSummary;
  /** That of the run whose conf it starts from. */
  earlierDate: string | null;
}
