import { PARQUET_HEX } from "./envelopes";
import { isEscaped, wholeEscapesLength } from "./json";
import type { Secrets } from "./secrets";

/** A string longer than this is masked in pieces rather than held whole. */
const LONG_STRING = 256 * 1024;
/** More than the longest pattern, so that one which spans two pieces is still seen whole. */
const OVERLAP = 12 * 1024;
/** JSON text inside JSON text, and so on. Anything deeper is hidden unread. */
const MAX_LAYERS = 8;
const MAY_HOLD_SECRET = new RegExp(`[\\\\:="]|^${PARQUET_HEX}`);
const NOT_SPACE = /\S/g;
const STRUCTURE = /["[\]{}]/g;
const SCALAR_END = /[,\]}\n]/g;

interface Masker {
  /** Takes the next piece, and returns as much masked text as is settled. */
  push(piece: string, last: boolean): string;
}

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : -1;
}

function closingQuote(text: string, from: number): number {
  let index = text.indexOf('"', from);
  while (index >= 0 && isEscaped(text, index)) index = text.indexOf('"', index + 1);
  return index;
}

const ESCAPED: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Unlike `JSON.parse` it accepts damaged text, which must be masked as well. */
function decodeEscapes(body: string): string {
  if (!body.includes("\\")) return body;
  return body.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex?: string, letter = "") =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPED[letter] ?? letter),
  );
}

const encodeEscapes = (text: string) => JSON.stringify(text).slice(1, -1);

/** Masks any text: the JSON in it, then URLs and assignments. Parquet in hex cannot be checked, so all of it goes. */
class TextMasker implements Masker {
  private readonly json: JsonMasker;
  private held = "";
  private opaque: boolean | undefined;

  constructor(
    private readonly secrets: Secrets,
    private readonly layer = 0,
  ) {
    this.json = new JsonMasker(secrets, layer + 1);
  }

  push(piece: string, last: boolean): string {
    this.opaque ??= this.layer > MAX_LAYERS || (piece.startsWith(PARQUET_HEX) && piece.length > 64);
    if (this.opaque) return last ? this.secrets.hide() : "";
    const masked = this.secrets.maskPatterns(this.held + this.json.push(piece, last));
    const settled = last ? masked.length : Math.max(0, masked.length - OVERLAP);
    this.held = masked.slice(settled);
    return masked.slice(0, settled);
  }
}

export function maskText(text: string, secrets: Secrets, layer = 0): string {
  return MAY_HOLD_SECRET.test(text) ? new TextMasker(secrets, layer).push(text, true) : text;
}

/**
 * Masks JSON text of any length as it streams by, and copies all else as it stands.
 * It builds no tree and validates nothing, so its memory is constant and damaged text is masked too.
 */
export class JsonMasker implements Masker {
  private text = "";
  private at = 0;
  private copied = 0;
  private output = "";
  /** How many brackets are open in the value being dropped; null when none is. */
  private dropping: number | null = null;
  /** The last two strings. */
  private recent: [string, string] = ["", ""];
  /** Takes the rest of a string that is too long to hold. */
  private longString: Masker | null = null;

  constructor(
    private readonly secrets: Secrets,
    private readonly layer = 0,
  ) {}

  push(piece: string, last: boolean): string {
    this.text = this.text.slice(this.at) + piece;
    this.at = 0;
    this.copied = 0;
    while (this.step(last));
    const output = this.output + this.text.slice(this.copied, this.at);
    this.output = "";
    return output;
  }

  /** False when it needs more text. */
  private step(last: boolean): boolean {
    if (this.longString) return this.continueString(this.longString, last);
    return this.dropping === null ? this.nextString(last) : this.drop(this.dropping);
  }

  private replace(start: number, end: number, replacement: string): void {
    this.output += this.text.slice(this.copied, start) + replacement;
    this.copied = end;
    this.at = end;
  }

  private nextString(last: boolean): boolean {
    const { text, secrets } = this;
    const open = text.indexOf('"', this.at);
    this.at = open < 0 ? text.length : open;
    if (open < 0) return false;
    const close = closingQuote(text, open + 1);
    if (close < 0 && (last || text.length - open > LONG_STRING)) {
      this.at++;
      this.longString = new TextMasker(secrets, this.layer);
      return true;
    }
    if (close < 0) return false;
    const next = text.charCodeAt(close + 1) > 32 ? close + 1 : search(NOT_SPACE, text, close + 1);
    const start = text[next] === ":" ? search(NOT_SPACE, text, next + 1) : next;
    if (start < 0 && !last) return false;

    const content = decodeEscapes(text.slice(open + 1, close));
    const masked = maskText(content, secrets, this.layer);
    if (masked !== content) this.replace(open + 1, close, encodeEscapes(masked));
    this.at = close + 1;
    const [older, newer] = this.recent;
    this.recent = [newer, content];
    if (start > next && (secrets.isSensitive(content) || secrets.isNamedValue(older, newer, content))) {
      this.replace(start, start, `"${secrets.hide()}"`);
      this.dropping = 0;
    }
    return true;
  }

  private continueString(masker: Masker, last: boolean): boolean {
    const close = closingQuote(this.text, this.at);
    const ends = close >= 0 || last;
    const rest = this.text.slice(this.at, close < 0 ? undefined : close);
    const body = ends ? rest : rest.slice(0, wholeEscapesLength(rest));
    const content = decodeEscapes(body);
    const masked = masker.push(content, ends);
    this.replace(this.at, this.at + body.length, masked === content ? body : encodeEscapes(masked));
    if (close < 0) return false;
    this.longString = null;
    this.replace(close, close + 1, masker === DISCARD ? "" : '"');
    if (masker === DISCARD && this.dropping === 0) this.dropping = null;
    return true;
  }

  private drop(depth: number): boolean {
    const { text, at } = this;
    const scalar = depth === 0 && !'"[{'.includes(text[at] ?? "-");
    const index = search(scalar ? SCALAR_END : STRUCTURE, text, at);
    this.replace(at, index < 0 ? text.length : index + (scalar ? 0 : 1), "");
    if (index < 0) return false;
    if (text[index] === '"') this.longString = DISCARD;
    else if (scalar) this.dropping = null;
    else this.dropping = depth + ("[{".includes(text.charAt(index)) ? 1 : -1) || null;
    return true;
  }
}

const DISCARD: Masker = { push: () => "" };
