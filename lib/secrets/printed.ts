/** Reads one value as JSON, Python, a shell or a settings file prints it. Nothing is assumed to be well formed. */
import { MASK } from "./mask";
import type { Masker, Span } from "./masker";
import type { Secrecy } from "./names";
import { describesOnly, hides, selfExplained } from "./verdict";

export interface Printed {
  kind: "string" | "compound" | "bare";
  /** Of a string, its content. */
  start: number;
  end: number;
  /** Where reading goes on. */
  next: number;
  /** The text ended first. This finds the value's end in what comes after. */
  unfinished?: Closer;
}

export const matchAt = (pattern: RegExp, text: string, at: number) => {
  pattern.lastIndex = at;
  return pattern.exec(text);
};

/** `matchAll` copies its pattern, which costs more than searching a short string. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches = [];
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

const GOES_ON_AFTER = /[,:([{\\]/;
const GOES_ON_WITH = /[\s)\]}"']/;

/** Follows quotes and brackets until all are closed. Inside a string of JSON, each quote has backslashes before it. */
export class Closer {
  private depth = 0;
  private quote = "";
  private escapes = 0;
  private backslashes = 0;
  private previous = "";

  /** Just past the end, or -1 if the text ends first. What is left open ends with its line. */
  find(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const character = text.charAt(at);
      if (character === "\n" && this.endsWithLine(text.charAt(at + 1))) return at;
      if (this.quote) {
        if (character === this.quote && this.backslashes % (2 * this.escapes + 2) === this.escapes)
          this.quote = "";
      } else if (character === '"' || character === "'")
        [this.quote, this.escapes] = [character, this.backslashes];
      else if ("([{".includes(character)) this.depth++;
      else if (")]}".includes(character)) this.depth--;
      this.backslashes = character === "\\" ? this.backslashes + 1 : 0;
      if (character > " ") this.previous = character;
      if (this.depth <= 0 && !this.quote && this.backslashes === 0) return at + 1;
    }
    return -1;
  }

  private endsWithLine(next: string): boolean {
    return !!this.quote || !(next === "" || GOES_ON_AFTER.test(this.previous) || GOES_ON_WITH.test(next));
  }
}

const OPENING = /[bruf]?("""|''')|[bruf]?(\\{0,15}["'])|(?:[A-Za-z_][\w.]{0,200}\(|[([{])/y;
const OBJECT_REPR = /<[^<>\n]{1,400}>/y;
const SCALAR = /[^\s,)\]}"'\\]+/y;

/** A quoted string or something in brackets, or else the text that `bare` matches. */
export function printedAt(text: string, at: number, bare = SCALAR): Printed | undefined {
  const [opening, triple, quote] = matchAt(OPENING, text, at) ?? [];
  if (!opening) {
    const end = at + ((matchAt(OBJECT_REPR, text, at) ?? matchAt(bare, text, at))?.[0].length ?? 0);
    return end > at ? { kind: "bare", start: at, end, next: end } : undefined;
  }
  const inside = at + opening.length;
  if (triple) {
    const end = (text.indexOf(triple, inside) + 1 || text.length + 1) - 1;
    return { kind: "string", start: inside, end, next: Math.min(end + triple.length, text.length) };
  }
  const closer = new Closer();
  const found = closer.find(text, inside - (quote?.length ?? 1));
  const next = found < 0 ? text.length : found;
  const unfinished = found < 0 ? closer : undefined;
  if (!quote) return { kind: "compound", start: at, end: next, next, unfinished };
  const closed = !unfinished && next - quote.length >= inside && text.endsWith(quote, next);
  return { kind: "string", start: inside, end: closed ? next - quote.length : next, next, unfinished };
}

const ESCAPED: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Unlike `JSON.parse` it accepts damaged text, which must be masked as well. */
export function unescaped(body: string): string {
  if (!body.includes("\\")) return body;
  return body.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex?: string, letter = "") =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPED[letter] ?? letter),
  );
}

export function contentOf(text: string, { kind, start, end }: Printed): string {
  return kind === "string" ? unescaped(text.slice(start, end)) : text.slice(start, end);
}

const LEAF_START = /[^\s,:=()[\]{}]/g;
const BARE_LEAF = /[^\s,:=()[\]{}"']+/y;
const KEY_END = /\s*[:=]/y;
const KEY_OF_COMPOUND = /\s*[:=]\s*[([{]/y;
/** These say what the brackets are, not what they hold. */
const TYPE_OF_CONTAINER = /^(dict|list|set|frozenset|tuple|OrderedDict|array)$/;

/** The strings, numbers and words of a compound, each with its key if it has one. */
function* leavesOf(compound: string): Generator<{ leaf: string; key: string; isKey: boolean }> {
  let key = "";
  for (let at = matchAt(LEAF_START, compound, 0)?.index; at !== undefined;) {
    const word = matchAt(BARE_LEAF, compound, at)?.[0] ?? "";
    const quoted = /^[bruf]?\\*$/.test(word) ? printedAt(compound, at) : undefined;
    const leaf = quoted?.kind === "string" ? contentOf(compound, quoted) : word;
    const next = quoted?.kind === "string" ? quoted.next : at + Math.max(word.length, 1);
    const isKey = matchAt(KEY_END, compound, next) !== null;
    if (!(compound[next] === "(" && TYPE_OF_CONTAINER.test(leaf))) yield { leaf, key, isKey };
    key = isKey && !matchAt(KEY_OF_COMPOUND, compound, next) ? leaf : "";
    at = matchAt(LEAF_START, compound, next)?.index;
  }
}

function hidesCompound(compound: string, secrecy: Secrecy, masker: Masker): boolean {
  if (!hides("certain", compound)) return false;
  let hidden = false;
  const leaves = [...leavesOf(compound)];
  const isExplained = selfExplained(
    leaves.map(({ key }) => key),
    secrecy,
    masker.names,
  );
  for (const { leaf, key, isKey } of leaves) {
    if (isKey ? !isSecretKey(leaf) : !hides(secrecy, leaf)) continue;
    hidden ||= isKey || !isExplained(key);
    if (!masker.learn && hidden) break;
    if (!describesOnly(key)) masker.learn?.(leaf);
  }
  return hidden;
}

/** A dict may be keyed by its secrets. */
export const isSecretKey = (key: string) => key.length >= 16 && /\d/.test(key) && hides("possible", key);

export interface ValueSpan extends Span {
  unfinished?: Closer;
}

/** Nothing if the value is harmless. `quote` goes around the mask of what was no string, which keeps JSON valid. */
export function spanOf(
  text: string,
  value: Printed,
  secrecy: Secrecy,
  masker: Masker,
  quote = "",
): ValueSpan[] {
  const content = contentOf(text, value);
  if (value.kind === "compound" ? !hidesCompound(content, secrecy, masker) : !hides(secrecy, content))
    return [];
  if (value.kind !== "compound") masker.learn?.(content);
  return [hiddenSpan(value, quote)];
}

export function hiddenSpan(value: Printed, quote: string): ValueSpan {
  const { start, end, unfinished } = value;
  const replacement = value.kind === "string" || !quote ? undefined : quote + MASK + quote;
  return { start, end, replacement, unfinished };
}
