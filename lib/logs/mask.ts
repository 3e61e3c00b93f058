import { escapeRegExp } from "../text";
import { decodeValue } from "../values/decode";
import { maskText } from "../values/mask-text";
import { MASK, Secrets } from "../values/secrets";
import { isContainer, type Value } from "../values/tree";
import { stripAnsi } from "./text";
import type { LogLine } from "./types";

/** As in Airflow: hiding a shorter value would blot out ordinary words. */
const MIN_KNOWN_LENGTH = 5;
const MAX_KNOWN_LENGTH = 4096;
const NAMED = /(['"])([^'"\n]{1,200})\1\s{0,8}:\s{0,8}|(?<![\p{L}\p{N}_.-])([\p{L}\p{N}_.-]{1,80})=/gu;
/** Where a string, a container or a call begins in Python's notation. */
const COMPOUND = /b?['"]|[[{<]|[\w.]{0,200}\(/y;
const RETURNED = "Done. Returned value was: ";

/** Hides in a log what the grid hides in values. */
export class LogMasker {
  private readonly known?: RegExp;

  /** `knownValues` are hidden wherever they appear, even with no name beside them. */
  constructor(
    private readonly secrets: Secrets,
    knownValues: string[] = [],
  ) {
    const values = [...new Set(knownValues.flatMap((value) => [value, ...value.split("\n")]))]
      .filter(({ length }) => length >= MIN_KNOWN_LENGTH && length <= MAX_KNOWN_LENGTH)
      .sort((a, b) => b.length - a.length);
    if (values.length > 0) this.known = new RegExp(values.map(escapeRegExp).join("|"), "g");
  }

  /** Colour codes could part a name from its value, so text that holds a secret loses them. */
  text(text: string): string {
    const plain = stripAnsi(text);
    const named = maskText(this.maskTable(this.maskPrinted(plain)), this.secrets);
    const masked = this.known ? named.replace(this.known, MASK) : named;
    return masked === plain ? text : masked;
  }

  readonly line = (line: LogLine): LogLine => {
    const message = this.text(line.message);
    const fields = line.fields && this.text(line.fields);
    return message === line.message && fields === line.fields
      ? line
      : { ...line, message, fields, masked: true };
  };

  /** Logs print values with `repr`, so a secret may be a whole list, dict or object. */
  private maskPrinted(text: string): string {
    let masked = "";
    let copied = 0;
    for (const match of text.matchAll(NAMED)) {
      if (match.index < copied || !this.secrets.isSensitive(match[2] ?? match[3] ?? "")) continue;
      const start = match.index + match[0].length;
      COMPOUND.lastIndex = start;
      if (!COMPOUND.test(text)) continue;
      const quote = text[start] === '"' || match[1] === '"' ? '"' : "'";
      masked += text.slice(copied, start) + quote + MASK + quote;
      copied = endOfCompound(text, COMPOUND.lastIndex - 1);
    }
    return masked + text.slice(copied);
  }

  /** A returned DataFrame is printed as a table, with each name far from its values. */
  private maskTable(text: string): string {
    if (!text.includes(RETURNED)) return text;
    const lines = text.split("\n");
    const heading = lines.findIndex(
      (line) =>
        line.includes("  ") &&
        line.split(" ").some((word) => /^[\w-]+$/.test(word) && this.secrets.isSensitive(word)),
    );
    return heading < 0 || heading === lines.length - 1
      ? text
      : [...lines.slice(0, heading + 1), MASK].join("\n");
  }
}

/** Just past the quote or bracket that closes the one at `open`, or the end of the text. */
function endOfCompound(text: string, open: number): number {
  let depth = 0;
  let quote = "";
  for (let at = open; at < text.length; at++) {
    const character = text.charAt(at);
    if (quote && character === "\\") at++;
    else if (quote) quote = character === quote ? "" : quote;
    else if ("'\"".includes(character)) quote = character;
    else if ("([{<".includes(character)) depth++;
    else if (")]}>".includes(character)) depth--;
    if (depth === 0 && !quote) return at + 1;
  }
  return text.length;
}

/** A masker that also knows the secrets in these XComs. */
export function maskerFor(xcoms: { key: string; bytes: Uint8Array }[], sensitiveNames: string[]): LogMasker {
  const secrets = new Secrets(sensitiveNames);
  const known = xcoms.flatMap((xcom) => {
    try {
      return secretStrings(decodeValue(xcom), xcom.key, secrets);
    } catch {
      // A damaged value is the grid's to report, and must not keep the log from opening.
      return [];
    }
  });
  return new LogMasker(secrets, known);
}

/** The strings that the grid hides in a value for their names. */
function secretStrings(value: Value, name: string, secrets: Secrets, hidden = false): string[] {
  const secret = hidden || secrets.isSensitive(name);
  if (typeof value === "string") return secret ? [value] : [];
  if (!isContainer(value)) return [];
  return value.items.flatMap((item, index) => {
    const key = value.kind === "mapping" ? value.keys[index] : "";
    return secretStrings(item, typeof key === "string" ? key : "", secrets, secret);
  });
}
