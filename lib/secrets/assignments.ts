/** Finds what a text gives to a sensitive name, in whichever way it does. */
import { Entries } from "./entries";
import type { Masker, Span } from "./masker";
import { namesPassword, type Secrecy } from "./names";
import { followsAsValue, isNameKey, STORAGE_PATH_KEY, startsPair, takesValue } from "./neighbours";
import { contentOf, hiddenSpan, matchAt, type Printed, printedAt, spanOf, type ValueSpan } from "./printed";
import { cellSpans } from "./tables";
import { hides } from "./verdict";
import { isCommon, isPlainWord } from "./words";

/** A name in a text. `start` and `end` are outside its quotes, if it has any. */
export interface Mention {
  name: string;
  start: number;
  end: number;
  quote: string;
}

const r = String.raw;
const sticky = (source: string) => new RegExp(source, "y");

const AFTER_QUOTED = /\]?\s{0,1000}(?:=>|[:=])\s{0,1000}/y;
const AFTER_BARE = /(?::[ ]?str[ ]?(?==))?[ \t]{0,64}(=>|:=|==?|%3[Dd]|:(?![:/]))[ \t]{0,64}/y;
const BRACKET = /[\w.]{0,200}[([{]/y;
const COMMA = /\s{0,1000},\s{0,1000}/y;
const PAIR_START = /(?<=[([]\s{0,1000}b?)/y;
const PAIR_END = /\s{0,1000},?\s{0,1000}[)\]…]/y;
const SPACE = /[ \t]{1,200}(?:\\\n[ \t]{0,200})?(?:is:? +)?/y;
const KEY_BEFORE =
  /(?<=(\\{0,15}["']([^"'\\\n]{1,80})\\{0,15}["']\s{0,64}:\s{0,64}b?|(?<![\w.-])([\w.-]{1,80})[ \t]?[:=][ \t]{0,64}|(--(?:name|key)) +|<([\w-]{1,80})>))/y;
const AT_LINE_START = /(?<=(?:^|\n|\\n)[ \t>*<-]{0,64}(?:[A-Za-z]{1,20} ){0,2})/y;
const WORD_BEFORE = /(?<=(?<![\w.-])([A-Za-z]{1,20}) )/y;

/** A quote that closes the string around the assignment, and an escaped line break, end any value. */
const STRING_END = r`\\*["'](?:[,)\]}:]|\s|$)|\\+[nr]`;
const NEXT_ASSIGNMENT = r`[&;,](?:\s|$|[\w.%-]{1,80}[=:]|[\w ]{1,40}=|\\*["'])`;
const CLOSERS = r`[)\]}>;,]+(?:\s|$|\\*["'])`;
const WORD = sticky(r`(?:(?!${STRING_END}|${NEXT_ASSIGNMENT}|${CLOSERS})\S){1,65536}`);
const LINE = sticky(
  r`(?:(?!${STRING_END}|,? +[\w.-]{1,80}=[^=\s]|, +[\w.-]{1,80}: |[ \t]*\r?(?:\n|$))[^\n]){1,65536}`,
);
const HEADER_LINE = sticky(r`(?:(?!${STRING_END})[^\r\n]){1,65536}`);
/** In a connection string a value may hold spaces, and ends at the semicolon. */
const UP_TO_SEMICOLON = /[^;=\n"']{1,200}(?=;(?:[A-Za-z ]{1,40}=|\\*["']|$))/y;
const IN_ELEMENT = /[^<\n]+(?=<\/)/y;
const YAML_BLOCK = /[|>][+-]?\r?\n([ \t]+)(?=\S)/y;
const YAML_LIST = /\r?\n([ \t]*- )/y;

const HEADER = /(authorization|cookie|auth.?header)$/i;
const SCHEME = /(?:bearer|basic|token|digest|negotiate|apikey) +(?=\S)/iy;
/** Code that fetches a secret, as a traceback or a template shows it. */
const REFERENCE =
  /(?:(?:self|conn|connection|args|config|settings|params|os|kwargs|context)[.[]|[\w.]{0,80}(?:get|pull|read|load|fetch)\w{0,40}[([]|\$[({])/y;
const EMPTY_STRING_END = /\\*["']\s{0,64}(?:[,)\]}]+(?:\s|$|\\*["'])|$)/y;

export class Assignments {
  private readonly entries: Entries;
  /** Names inside the values of names have the same text read many times. Past this, it is hidden unread. */
  private allowance: number;

  constructor(
    private readonly text: string,
    private readonly masker: Masker,
  ) {
    this.entries = new Entries(text, masker);
    this.allowance = 16 * text.length + 10_000;
  }

  spansOf(mention: Mention): ValueSpan[] {
    const { name, start, end, quote } = mention;
    if (quote && name === STORAGE_PATH_KEY) {
      const operator = this.at(AFTER_QUOTED, end)?.[0];
      const value =
        operator && !this.at(BRACKET, end + operator.length) && printedAt(this.text, end + operator.length);
      return value ? this.entries.spansAround(start, value.start) : [];
    }
    // "API key" and "max token" mean other things than their last words do.
    const before = quote ? undefined : this.at(WORD_BEFORE, start)?.[1];
    const secrecy = this.masker.names.secrecyOf(
      before && /^[a-z]+$/i.test(name) ? `${before} ${name}` : name,
    );
    if (!secrecy) return [];
    return [
      ...this.asEntry(mention),
      ...(quote ? this.afterQuoted(mention, secrecy) : this.afterBare(mention, secrecy)),
    ];
  }

  private at(pattern: RegExp, place: number) {
    return matchAt(pattern, this.text, place);
  }

  private hide(value: Printed | undefined, secrecy: Secrecy, quote = ""): ValueSpan[] {
    if (!value) return [];
    return this.spend(value)
      ? spanOf(this.text, value, secrecy, this.masker, quote)
      : [hiddenSpan(value, quote)];
  }

  private spend({ start, end }: Span): boolean {
    this.allowance -= end - start;
    return this.allowance > 0;
  }

  private asEntry({ start, quote }: Mention): ValueSpan[] {
    const [, label, ...keys] = this.at(KEY_BEFORE, start) ?? [];
    if (!label || !isNameKey(keys.join(""))) return [];
    return this.entries.spansAround(start - label.length, start + quote.length);
  }

  /** A key of a dict, a flag in a list of arguments, or the first of a pair. */
  private afterQuoted({ name, start, end, quote }: Mention, secrecy: Secrecy): ValueSpan[] {
    const operator = this.at(AFTER_QUOTED, end)?.[0];
    const valueStart = end + (operator ?? this.at(COMMA, end)?.[0] ?? "").length;
    if (valueStart === end || this.at(REFERENCE, valueStart)) return [];
    if (operator) return this.hide(printedAt(this.text, valueStart), secrecy, quote);
    const isFlag = takesValue(name);
    const value =
      isFlag || (startsPair(name) && this.at(PAIR_START, start))
        ? printedAt(this.text, valueStart)
        : undefined;
    if (value && !this.spend(value)) return [hiddenSpan(value, quote)];
    if (!value || !(isFlag || value.unfinished || this.at(PAIR_END, value.next))) return [];
    const content = contentOf(this.text, value);
    const isVariable = value.kind === "bare" && !/^[\d-]/.test(content);
    return isVariable || !followsAsValue(content) ? [] : this.hide(value, secrecy, quote);
  }

  private afterBare(mention: Mention, secrecy: Secrecy): ValueSpan[] {
    const { name, start, end } = mention;
    const { text } = this;
    if (this.allowance <= 0) return [{ start: end, end: text.length }];
    if (text[start - 1] === "<" && text[end] === ">")
      return this.hide(printedAt(text, end + 1, IN_ELEMENT), secrecy);
    const [spaced, operator] = this.at(AFTER_BARE, end) ?? [];
    if (!spaced) {
      const cells = secrecy === "certain" ? cellSpans(text, mention) : [];
      if (cells.length === 0) return this.afterSpace(mention, secrecy);
      const rows = { start: end, end: cells.at(-1)?.end ?? end };
      return this.spend(rows) ? cells : [rows];
    }
    const valueStart = end + spaced.length;
    if (this.at(REFERENCE, valueStart) || this.at(EMPTY_STRING_END, valueStart)) return [];
    if (operator === ":") return this.afterColon(mention, valueStart, secrecy);
    const value = this.wordAt(valueStart, this.at(UP_TO_SEMICOLON, valueStart) ? UP_TO_SEMICOLON : WORD);
    const content = value?.kind === "bare" ? contentOf(text, value) : "";
    // `token= next=1` gives nothing, and `token=token` passes a variable on.
    const isEmpty = /^=\s/.test(spaced) && /^[\w.-]*=(?!=|$)|^=|^[\w.-]{1,12}=$/.test(content);
    return isEmpty || (content === name && /[,)]/.test(text.charAt(value?.next ?? 0)))
      ? []
      : this.hide(value, secrecy);
  }

  /** With the scheme of an authorization before it, and whatever is glued to its quotes or brackets. */
  private wordAt(start: number, bare: RegExp): Printed | undefined {
    const value = printedAt(this.text, start + (this.at(SCHEME, start)?.[0].length ?? 0), bare);
    if (value) this.spend(value);
    const glued = value && value.kind !== "bare" && /[\w'@#$%!^*+~-]/.test(this.text.charAt(value.next));
    if (!glued) return value;
    const end = value.next + (this.at(WORD, value.next)?.[0].length ?? 0);
    return { kind: "bare", start, end, next: end };
  }

  /** A header, a line of YAML, or a sentence. */
  private afterColon({ name, start, end }: Mention, valueStart: number, secrecy: Secrecy): ValueSpan[] {
    const { text } = this;
    const inPathOrArn = text[start - 1] === "/" || (text[start - 1] === ":" && valueStart === end + 1);
    if (inPathOrArn) return [];
    const startsLine = this.at(AT_LINE_START, start) !== null;
    const [opening, indent] =
      (startsLine && (this.at(YAML_BLOCK, valueStart) ?? this.at(YAML_LIST, valueStart))) || [];
    if (opening && indent)
      return this.yamlLines(valueStart + opening.length - indent.length, indent, secrecy);
    const first = this.wordAt(valueStart, WORD);
    if (first?.kind !== "bare") return this.hide(first, secrecy);
    const word = contentOf(text, first).replace(/[.!]+$/, "");
    const goesOn = /^ [a-z]/i.test(text.slice(first.next, first.next + 2));
    const isProse = isCommon(word) || (goesOn && isPlainWord(word) && !namesPassword(name));
    if (isProse || !hides(HEADER.test(name) ? "certain" : secrecy, word)) return [];
    const rest = HEADER.test(name) ? HEADER_LINE : startsLine && namesPassword(name) ? LINE : WORD;
    return this.hide(this.wordAt(valueStart, rest), secrecy);
  }

  private yamlLines(from: number, indent: string, secrecy: Secrecy): ValueSpan[] {
    const spans: ValueSpan[] = [];
    for (let at = from; at > 0 && this.text.startsWith(indent, at); at = this.text.indexOf("\n", at) + 1) {
      const line = printedAt(this.text, at + indent.length, HEADER_LINE);
      if (line) this.spend(line);
      // An item with fields of its own is judged by their names.
      if (line && !/^[\w-]+: /.test(contentOf(this.text, line))) spans.push(...this.hide(line, secrecy));
    }
    return spans;
  }

  /** A flag, SQL's `PASSWORD '…'`, or a sentence that goes on with something unlike a word. */
  private afterSpace({ name, end }: Mention, secrecy: Secrecy): ValueSpan[] {
    const space = this.at(SPACE, end)?.[0];
    if (!space || this.at(REFERENCE, end + space.length)) return [];
    const isFlag = takesValue(name);
    if (!isFlag && (secrecy !== "certain" || name.startsWith("-"))) return [];
    const value = this.wordAt(end + space.length, WORD);
    if (!value) return [];
    const content = contentOf(this.text, value);
    if (isFlag) return followsAsValue(content) && /\w/.test(content) ? this.hide(value, secrecy) : [];
    const isSetting = namesPassword(name) || /[_A-Z]{3}|_key$/.test(name);
    if (value.kind === "string" && isSetting) return isCommon(content) ? [] : this.hide(value, secrecy);
    const isMixed = /\d/.test(content) && /[a-z]/i.test(content) && !/[:=](?!=*$)/.test(content);
    const isLong = content.length >= (isSetting ? 6 : 12);
    // "Created secret db-login-2" names one.
    const isNamed = /^(secret|credential)$/i.test(name) && /^[a-z\d]+([_./-][a-z\d]+)+$/.test(content);
    return value.kind !== "compound" && isMixed && isLong && !isNamed ? this.hide(value, "possible") : [];
  }
}

const NAME_START = /(?<=(?<![\p{L}\p{N}_.-])([\p{L}\p{N}_.-]{0,120}))/uy;
const NAME_REST = /[\p{L}\p{N}_.-]*/uy;
const CLOSING_QUOTE = /\\{0,15}["']/y;
const QUOTED_START = /(?<=(\\{0,15}["'])([^"'\\\n=]{1,120}))/y;

/** Each word that may be a sensitive name, or the whole of a short quoted text that ends in one. */
function mentionsIn(text: string, { names }: Masker): Mention[] {
  // Not a generator: the minifier would inline it, and V8 is slow to make one for each string.
  const mentions: Mention[] = [];
  for (let found = matchAt(names.fragments, text, 0); found;) {
    const end = found.index + (matchAt(NAME_REST, text, found.index)?.[0].length ?? 0);
    const head = matchAt(NAME_START, text, found.index)?.[1];
    const closing = matchAt(CLOSING_QUOTE, text, end)?.[0];
    const [, quote, quoted = ""] = (closing && matchAt(QUOTED_START, text, end)) || [];
    if (quote && quote === closing) {
      mentions.push({
        name: quoted,
        start: end - quoted.length - quote.length,
        end: end + quote.length,
        quote,
      });
    } else if (head !== undefined && end - found.index <= 120) {
      // The `n` of an escaped line break is not part of the name after it.
      const start =
        found.index - head.length + Number(text[found.index - head.length - 1] === "\\" && head !== "");
      mentions.push({ name: text.slice(start, end), start, end, quote: "" });
    }
    found = matchAt(names.fragments, text, Math.max(end, found.index + 1));
  }
  return mentions;
}

export function assignedSpans(text: string, masker: Masker): ValueSpan[] {
  const spans: ValueSpan[] = [];
  let assignments: Assignments | undefined;
  let hidden = { start: 0, end: 0 };
  for (const mention of mentionsIn(text, masker)) {
    if (mention.start >= hidden.start && mention.end <= hidden.end) continue;
    assignments ??= new Assignments(text, masker);
    for (const span of assignments.spansOf(mention)) {
      spans.push(span);
      hidden = span;
    }
  }
  return spans;
}
