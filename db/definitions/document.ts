import { inflateSync } from "node:zlib";
import type { Param } from "@/lib/airflow/definition";
import { AppError } from "@/lib/errors";
import { parseJson } from "@/lib/values/json";
import {
  atom,
  field,
  isMapping,
  isSequence,
  itemsOf,
  mapping,
  sequence,
  stringOf,
  type Value,
} from "@/lib/values/tree";

const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;

/** A row of `serialized_dag`: one of the two is set, by Airflow's `compress_serialized_dags`. */
export interface StoredDag {
  data: Uint8Array | null;
  compressed: Uint8Array | null;
}

/** The document's `dag` object, still wrapped, with every number exact. */
export function readSerializedDag({ data, compressed }: StoredDag): Value {
  try {
    const bytes = compressed ? inflateSync(compressed, { maxOutputLength: MAX_DOCUMENT_BYTES }) : data;
    return field(parseJson(new TextDecoder().decode(bytes ?? undefined)), "dag") ?? null;
  } catch {
    const message =
      "The DAG's stored definition is damaged or over 64 MB. `airflow dags reserialize` rewrites it.";
    throw new AppError("bad_serialized_dag", message, 500);
  }
}

/**
 * Removes Airflow's `{__type, __var}` wrappers from dicts, tuples and sets.
 * Any other wrapped thing becomes an atom of that type, such as `arg_not_set` or `datetime`.
 */
function unwrap(value: Value): Value {
  if (isSequence(value)) return sequence("list", value.items.map(unwrap));
  if (!isMapping(value)) return value;
  const type = field(value, "__type");
  const inner = typeof type === "string" ? (field(value, "__var") ?? null) : value;
  if (typeof type === "string" && !["dict", "tuple", "set"].includes(type)) return atom(type, type);
  return isMapping(inner) ? mapping(inner.keys, inner.items.map(unwrap)) : unwrap(inner);
}

/** They are an object up to Airflow 2.9.2, and a list of pairs since. */
export function readParams(dag: Value): Param[] {
  const params = field(dag, "params");
  const pairs = isMapping(params)
    ? params.keys.map((name, at) => [name, params.items[at]])
    : itemsOf(params).map(itemsOf);
  return pairs.map(([name, param = null]) => ({
    name: String(name),
    value: unwrap(field(param, "__class") === undefined ? param : (field(param, "default") ?? null)),
    description: stringOf(field(param, "description")),
    schema: unwrap(field(param, "schema") ?? mapping([], [])),
  }));
}
