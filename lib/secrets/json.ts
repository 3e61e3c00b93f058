import { isEscaped, wholeEscapesLength } from "../values/json";
import { MAX_PACKED_LENGTH } from "../values/packed";
import { Assignments } from "./assignments";
import { ENTRY_REACH } from "./entries";
import { MASK } from "./mask";
import { type Masker, merged, replaced } from "./masker";
import { STORAGE_PATH_KEY } from "./neighbours";
import { type Closer, unescaped, type ValueSpan } from "./printed";

export interface Streamed {
  /** Takes the next piece, and returns as much masked text as is settled. */
  push(piece: string, last: boolean): string;
}

/** How to mask what a string holds. */
export interface StringMasking {
  whole(text: string): string;
  inPieces(): Streamed;
}

/** A longer string is masked in pieces rather than held whole. */
const LONG_STRING = MAX_PACKED_LENGTH;
const MAX_REMEMBERED = { length: 40, count: 5000 };

function closingQuote(text: string, from: number): number {
  let index = text.indexOf('"', from);
  while (index >= 0 && isEscaped(text, index)) index = text.indexOf('"', index + 1);
  return index;
}

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);

/**
 * Masks JSON text of any length as it streams by, and copies all else as it stands.
 * It builds no tree and validates nothing, so its memory is constant and damaged text is masked too.
 */
export class JsonMasker implements Streamed {
  /** Masked up to `at`. It reaches back and ahead, because a name may stand on either side of its value. */
  private text = "";
  private at = 0;
  private wanted = 0;
  /** Takes the rest of a string that is too long to hold. */
  private longString?: Streamed;
  /** Finds the end of a secret that is too long to hold. */
  private dropping?: Closer;
  private droppingFrom = 0;
  /** Records repeat their keys and many of their values. */
  private readonly harmless = new Set<string>();

  constructor(
    private readonly masker: Masker,
    private readonly strings: StringMasking,
  ) {}

  push(piece: string, last: boolean): string {
    this.text += piece;
    let output = "";
    for (let busy = true; busy;) {
      if (this.dropping) this.drop(this.dropping);
      if (this.longString) output += this.continueString(this.longString, last);
      if (this.dropping || this.longString || !(last || this.text.length >= this.wanted)) break;
      output += this.scan(last);
      busy = !!this.longString;
    }
    return output;
  }

  private scan(last: boolean): string {
    const { text, masker } = this;
    const edge = last ? text.length : text.length - ENTRY_REACH;
    const assignments = new Assignments(text, masker);
    const spans: ValueSpan[] = [];
    let at = this.at;
    let unclosed = false;
    let hidden: ValueSpan | undefined;
    for (let open = text.indexOf('"', at); open >= 0 && open < edge; open = text.indexOf('"', at)) {
      // What is inside a hidden list or dict needs no look.
      if (hidden && open >= hidden.start && open < hidden.end) {
        at = hidden.end;
        continue;
      }
      const close = closingQuote(text, open + 1);
      unclosed = close < 0;
      at = unclosed ? open : close + 1;
      if (unclosed) break;
      const body = text.slice(open + 1, close);
      if (body.length <= MAX_REMEMBERED.length && this.harmless.has(body)) continue;
      const content = unescaped(body);
      const masked = this.strings.whole(content);
      if (masked !== content) spans.push({ start: open + 1, end: close, replacement: escaped(masked) });
      if (content === STORAGE_PATH_KEY || masker.names.secrecyOf(content)) {
        const assigned = assignments.spansOf({ name: content, start: open, end: at, quote: '"' });
        masker.found += assigned.length;
        for (const span of assigned) spans.push(span);
        hidden = assigned.find(({ start, replacement }) => replacement && start >= at);
      } else if (masked === content && body.length <= MAX_REMEMBERED.length) {
        if (this.harmless.size < MAX_REMEMBERED.count) this.harmless.add(body);
      }
    }
    const nextQuote = text.indexOf('"', at);
    if (!unclosed) at = Math.max(at, Math.min(edge, nextQuote < 0 ? edge : nextQuote));
    return this.settle(merged(spans), at, unclosed, last);
  }

  private settle(spans: ValueSpan[], scanned: number, unclosed: boolean, last: boolean): string {
    const { unfinished, replacement } = spans.at(-1) ?? {};
    // A string's opening quote is in the text already, and its closing one is about to be dropped.
    const closing = unfinished && !last && !replacement ? '"' : "";
    const text = replaced(this.text, spans) + closing;
    let at = scanned;
    for (const { start, end, replacement = MASK } of spans) {
      if (start < scanned) at += replacement.length - (Math.min(end, scanned) - start);
    }
    // Its value was hidden after all, through a name that stands before it.
    const isHidden = unclosed && !!unfinished;
    this.dropping = last ? undefined : unfinished;
    if (unclosed && !isHidden && (last || text.length - at > LONG_STRING)) {
      this.longString = this.strings.inPieces();
      [this.text, this.at, this.wanted] = [text.slice(at + 1), 0, 0];
      return text.slice(0, at + 1);
    }
    const given = last ? text.length : Math.max(0, at - ENTRY_REACH);
    [this.text, this.at] = [text.slice(given), at - given];
    this.wanted = this.text.length + Math.max(ENTRY_REACH, this.text.length - this.at);
    this.droppingFrom = this.text.length;
    return text.slice(0, given);
  }

  private drop(closer: Closer): void {
    const end = closer.find(this.text, this.droppingFrom);
    this.text = this.text.slice(0, this.droppingFrom) + (end < 0 ? "" : this.text.slice(end));
    if (end >= 0) this.dropping = undefined;
  }

  private continueString(string: Streamed, last: boolean): string {
    const close = closingQuote(this.text, 0);
    const ends = close >= 0 || last;
    const rest = close < 0 ? this.text : this.text.slice(0, close);
    const body = ends ? rest : rest.slice(0, wholeEscapesLength(rest));
    this.text = this.text.slice(close < 0 ? body.length : close + 1);
    if (ends) this.longString = undefined;
    const content = unescaped(body);
    const masked = string.push(content, ends);
    return (masked === content ? body : escaped(masked)) + (close < 0 ? "" : '"');
  }
}
