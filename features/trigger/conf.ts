import { MAX_CONF_BYTES } from "@/lib/airflow/run";
import { AppError } from "@/lib/errors";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { DecodeError, isAtom, isContainer, isMapping, type Value } from "@/lib/values/tree";

/** A conf's members in order, each as a value that keeps every digit. */
export type Conf = Map<string, Value>;

/** Whether JSON can carry it unchanged. */
export function isJson(value: Value): boolean {
  if (isAtom(value)) return ["int", "float"].includes(value.type) && /\d/.test(value.text);
  if (!isContainer(value)) return true;
  const plain = isMapping(value)
    ? !value.className && value.keys.every((key) => typeof key === "string")
    : value.kind === "sequence";
  return plain && value.items.every(isJson);
}

/** Throws an `AppError` that names the usual causes. */
export function parseTypedJson(text: string): Value {
  const refuse = (message: string) => new AppError("bad_conf", message);
  let value: Value;
  try {
    value = parseJson(text.trim());
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    throw refuse(`${error.message} ${likelyCause(text)}`.trim());
  }
  if (!isJson(value)) throw refuse("JSON has no NaN or Infinity. Write null, or put the word in quotes.");
  return value;
}

function likelyCause(text: string): string {
  const outsideStrings = text.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  if (/['‘’“”]/.test(outsideStrings)) return "Strings and names need straight double quotes.";
  if (/\b(True|False|None)\b/.test(outsideStrings)) return "Write true, false and null.";
  return /,\s*[\]}]/.test(outsideStrings) ? "Remove the comma before the closing bracket." : "";
}

export function parseConf(text: string): Conf {
  if (new TextEncoder().encode(text).length > MAX_CONF_BYTES) {
    throw new AppError("bad_conf", "The conf is over 500 KB. Pass a path to the data instead.", 413);
  }
  const value = parseTypedJson(text.trim() || "{}");
  if (!isMapping(value))
    throw new AppError("bad_conf", 'The conf must be a JSON object, such as {"name": 1}.');
  const conf = toConf(value);
  const repeated =
    value.keys.length > conf.size && value.keys.find((key, at) => value.keys.indexOf(key) < at);
  if (repeated !== false) throw new AppError("bad_conf", `"${repeated}" appears twice. Keep one.`);
  return conf;
}

export function toConf(value: Value | undefined): Conf {
  return new Map(isMapping(value) ? value.keys.map((key, at) => [String(key), value.items[at] ?? null]) : []);
}

/** One member a line, which keeps a short list beside its name. */
export function confText(conf: Conf): string {
  const members = [...conf].map(([name, value]) => `  ${JSON.stringify(name)}: ${jsonText(value)}`);
  return members.length === 0 ? "{}" : `{\n${members.join(",\n")}\n}`;
}
