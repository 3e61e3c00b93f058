/** A value is written only if the next task would receive exactly what was typed. */
import type { Engine } from "@/lib/engine";
import { AppError } from "@/lib/errors";
import { MASK } from "@/lib/secrets/mask";
import { formatBytes } from "@/lib/text/format";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { type Atom, atom, DecodeError, isAtom, isContainer, type Value } from "@/lib/values/tree";

/** The largest value that can be written. Server actions take a megabyte, and escapes lengthen text. */
export const EDIT_LIMIT = 256 * 1024;

/** Airflow's API refuses these at any depth: they would make a reader import a class. */
const RESERVED_KEYS = [
  "__classname__",
  "__version__",
  "__data__",
  "__id__",
  "__cache__",
  "__type",
  "__source",
  "__var",
];
/** From here on Python writes a float with an exponent, which jsonb spells out as an integer. */
const EXPONENT_FROM = 1e16;
/** A mask where masking leaves one: a whole string, a URL's password, or what a name is assigned. */
const LOOKS_MASKED = /^\*{3}$|:\*{3}@|(=|["']\s*:\s*)\\?["']?\*{3}/;

function refuse(message: string): never {
  throw new AppError("unfaithful_value", message, 422);
}

/** Every string and key of a value. */
function stringsIn(value: Value): string[] {
  if (!isContainer(value)) return typeof value === "string" ? [value] : [];
  return [...(value.kind === "mapping" ? value.keys : []), ...value.items].flatMap(stringsIn);
}

export function reservedKeyIn(value: Value): string | undefined {
  if (!isContainer(value)) return undefined;
  const own = value.kind === "mapping" ? RESERVED_KEYS.find((key) => value.keys.includes(key)) : undefined;
  return own ?? value.items.map(reservedKeyIn).find(Boolean);
}

const significantDigits = (text: string) => text.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");

function checkedFloat({ text }: Atom, engine: Engine, isRoot: boolean): Atom {
  const float = Number(text);
  if (!Number.isFinite(float)) refuse(`Airflow 3 cannot store ${text}. Use null or a string.`);
  const shortest = Object.is(float, -0) ? "-0" : String(float);
  if (significantDigits(shortest) !== significantDigits(text))
    refuse(`Python would round ${text} to ${shortest}. Type that, or a string to keep every digit.`);
  if (engine === "postgres" && (Math.abs(float) >= EXPONENT_FROM || shortest === "-0"))
    refuse(
      `Postgres would store ${text} as ${shortest === "-0" ? "0.0" : "an integer"}. Type that, or a string.`,
    );
  if (engine === "sqlite" && isRoot && Number.isInteger(float))
    refuse(`SQLite would store a lone ${text} as an integer. Put it inside a list or object.`);
  return atom("float", /[.e]/.test(shortest) ? shortest : `${shortest}.0`);
}

function checkInteger({ text }: Atom, engine: Engine, isRoot: boolean): void {
  const bits = engine === "sqlite" && isRoot ? 63n : 64n;
  if (BigInt(text) >= 2n ** bits || BigInt(text) < -(2n ** 63n))
    refuse(`${text} needs more than 64 bits, so it would not reach a task intact. Write it as a string.`);
}

function checked(value: Value, engine: Engine, isRoot = false): Value {
  if (isAtom(value)) {
    if (value.type === "float") return checkedFloat(value, engine, isRoot);
    checkInteger(value, engine, isRoot);
  }
  if (!isContainer(value)) return value;
  if (value.kind === "mapping" && new Set(value.keys).size < value.keys.length)
    refuse("An object has the same key twice, and only the last would be kept. Remove one.");
  return { ...value, items: value.items.map((item) => checked(item, engine)) };
}

function parseTyped(text: string): Value {
  try {
    return parseJson(text.trim());
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    const hint = "Strings go in double quotes, and Python's True, False and None are true, false and null.";
    throw new AppError("bad_json", `${error.message} ${hint}`);
  }
}

/** The JSON to send for what a user typed. `current` is the value that it replaces, and `hadSecrets` is about that. */
export function faithfulJson(
  text: string,
  engine: Engine,
  current: Value = null,
  hadSecrets = false,
): string {
  const tooLarge = () =>
    refuse(`A value over ${formatBytes(EDIT_LIMIT)} cannot be written from here. Push it from a task.`);
  if (text.length > 4 * EDIT_LIMIT) tooLarge();
  const value = checked(parseTyped(text), engine, true);
  const reserved = reservedKeyIn(value);
  if (reserved) refuse(`Airflow's API refuses the key ${reserved}. Only plain JSON can be written.`);
  const known = new Set(stringsIn(current));
  for (const string of stringsIn(value)) {
    if (/\p{Surrogate}/u.test(string))
      refuse("A string holds half a surrogate pair, which is not text. Remove it.");
    if (engine === "postgres" && string.includes("\0")) refuse("Postgres cannot store \\u0000. Remove it.");
    if (!known.has(string) && (hadSecrets ? string.includes(MASK) : LOOKS_MASKED.test(string)))
      refuse(
        `This holds the mask ${MASK}, which would be stored in place of the secret. Reveal the value first.`,
      );
  }
  const json = jsonText(value);
  return Buffer.byteLength(json) > EDIT_LIMIT ? tooLarge() : json;
}
