import type { Param } from "@/lib/airflow/definition";
import { AppError } from "@/lib/errors";
import type { Masker } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import { decodeValue, isPickle } from "@/lib/values/decode";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { field, isAtom, isSequence, stringOf, typeName, type Value } from "@/lib/values/tree";
import { type Conf, confText, isJson, toConf } from "./conf";
import type { DagForm, ParamField } from "./models";

const KINDS: Record<string, ParamField["kind"]> = {
  ...{ string: "string", integer: "integer", number: "number", boolean: "boolean" },
  ...{ str: "string", int: "number", float: "number", bool: "boolean" },
};

/** The form for a DAG's parameters, filled with their defaults and then with the conf of an earlier run. */
export function triggerForm(
  params: Param[],
  earlierConf: Value,
  masker: Masker,
): Pick<DagForm, "fields" | "conf" | "withheld"> {
  const showable = (name: string, value: Value) =>
    isJson(value) && jsonText(maskXcom(value, name, masker)) === jsonText(value);
  const conf: Conf = new Map();
  const fields = params.map(({ name, value, description, schema }): ParamField => {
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
      description: markdown ?? description,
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

function listOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  return isSequence(value) ? value.items : [value];
}
