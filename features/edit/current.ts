import { createHash } from "node:crypto";
import type { XcomRow } from "@/lib/airflow/models";
import { Masker } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import { formatBytes } from "@/lib/text/format";
import { isPickle, textOf } from "@/lib/values/decode";
import { parseJson } from "@/lib/values/json";
import type { Value } from "@/lib/values/tree";
import { locateInStore } from "../value/store/reference";
import { EDIT_LIMIT, reservedKeyIn } from "./faithful";
import type { Draft } from "./models";

/** The file name that the object-storage backend makes up. */
const BACKEND_FILE = /^[a-z][\w+.-]*:\/\/.*\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}(\.\w+)?$/;

export interface Current extends Pick<Draft, "version" | "refusals"> {
  /** As stored, with envelopes unopened. Null too where it was not read. */
  value: Value;
  hasSecrets: boolean;
}

function plainJson(bytes: Uint8Array): Value | undefined {
  try {
    return parseJson(textOf(bytes));
  } catch {
    return undefined;
  }
}

export function keyRefusal(key: string): string | null {
  if (key === "." || key === "..")
    return `An address cannot hold the key "${key}", so Airflow's API could never change or delete it.`;
  return key.startsWith("_airflow_loop_")
    ? "Airflow steers a loop with this key, and keeps it to itself."
    : null;
}

function whyUntouchable(row: XcomRow, bytes: Uint8Array, value: Value | undefined, store?: string) {
  if (row.earlierTry !== null) return "It belongs to an earlier try, which Airflow's API cannot address.";
  if (keyRefusal(row.key)) return keyRefusal(row.key);
  if (isPickle(bytes)) return "It is a pickle, which Airflow's API cannot write.";
  const isReference =
    typeof value === "string" &&
    (locateInStore(value, store) !== null || (BACKEND_FILE.test(value) && value.includes(`/${row.taskId}/`)));
  return isReference
    ? "It is a reference to object storage. Airflow's API would change the path and leave the object behind."
    : null;
}

function whyUneditable(bytes: Uint8Array, value: Value | undefined) {
  if (bytes.length > EDIT_LIMIT) return `It is over ${formatBytes(EDIT_LIMIT)}. Run its task again instead.`;
  if (value === undefined) return "It cannot be decoded. Delete it and add a new one.";
  return reservedKeyIn(value)
    ? "It holds a type that JSON lacks, such as a tuple, datetime or DataFrame. Airflow's API writes only plain JSON, so the type would be lost."
    : null;
}

/** What may be done to an XCom. `bytes` is its value, cut just past `EDIT_LIMIT`. */
export function inspectCurrent(
  row: XcomRow,
  bytes: Uint8Array,
  { xcomStore, sensitiveNames }: { xcomStore?: string; sensitiveNames: string[] },
): Current {
  const value = plainJson(bytes);
  const untouchable = whyUntouchable(row, bytes, value, xcomStore);
  const masker = new Masker(sensitiveNames);
  maskXcom(value ?? null, row.key, masker);
  return {
    version: createHash("sha256")
      .update(`${row.id} ${row.timestamp} ${row.bytes} `)
      .update(bytes)
      .digest("base64url"),
    refusals: { edit: untouchable ?? whyUneditable(bytes, value), delete: untouchable },
    value: value ?? null,
    hasSecrets: masker.found > 0,
  };
}
