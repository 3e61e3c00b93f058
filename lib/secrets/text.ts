import { stripAnsi } from "../text/text";
import { PARQUET_HEX } from "../values/envelopes";
import { isPacked, MAX_PACKED_LENGTH, PACKED, unpack, unpackedLabel } from "../values/packed";
import { assignedSpans } from "./assignments";
import { formatSpans, hintsAtFormat } from "./formats";
import { JsonMasker, type Streamed, type StringMasking } from "./json";
import { type Masker, merged, replaced, type Span } from "./masker";
import { matchAt, matchesOf, type ValueSpan } from "./printed";

/** JSON text inside JSON text, and so on. Anything deeper is hidden unread. */
const MAX_LAYERS = 8;
/** More than a name with its pattern takes, so that one which spans two pieces is still seen whole. */
const OVERLAP = 32 * 1024;
/** `pw=1` is the shortest text that gives a secret. */
const MIN_LENGTH = 4;
const STARTS_AS_JSON = /^\s*(\[\s*)*(\{\s*)?"/;

/** Parquet in hex cannot be checked as text. */
const isOpaque = (text: string, layer: number) =>
  layer > MAX_LAYERS || (text.length > 64 && text.startsWith(PARQUET_HEX));

/** A part of compressed text cannot be masked, so text that holds a secret is given unpacked. */
function packedSpans(text: string, masker: Masker, layer: number): Span[] {
  return matchesOf(PACKED, text).flatMap(({ 0: packed, index: start }) => {
    const inner = unpack(packed);
    if (!inner) return [];
    const span = { start, end: start + packed.length };
    if (inner.tooLarge) return [span];
    const masked = maskText(inner.text, masker, layer + 1);
    if (masked === inner.text) return [];
    const isWhole = packed.length >= text.trim().length - 1;
    return [isWhole ? { ...span, replacement: unpackedLabel(inner) + masked } : span];
  });
}

/** Every secret of a text, in order: by name, by format, and the known ones. */
export function secretSpans(text: string, masker: Masker, layer = 0): ValueSpan[] {
  const known = masker.known?.spansIn(text) ?? [];
  return merged(
    assignedSpans(text, masker).concat(formatSpans(text, masker), packedSpans(text, masker, layer), known),
  );
}

const inStrings = (masker: Masker, layer: number): StringMasking => ({
  whole: (text) => maskText(text, masker, layer + 1),
  inPieces: () => new TextMasker(masker, layer + 1),
});

export const jsonMasker = (masker: Masker, layer = 0) => new JsonMasker(masker, inStrings(masker, layer));

/**
 * Deals with what could hide a name or a secret from the patterns. Colour codes are dropped, and JSON with escapes
 * is masked as JSON.
 */
export function decoded(text: string, masker: Masker, layer = 0): string {
  const plain = stripAnsi(text);
  return plain.includes("\\") && STARTS_AS_JSON.test(plain)
    ? jsonMasker(masker, layer).push(plain, true)
    : plain;
}

/** Text that holds a secret loses its colours. */
export function maskText(text: string, masker: Masker, layer = 0): string {
  if (text.length < MIN_LENGTH) return text;
  if (isOpaque(text, layer)) return masker.hide();
  const foundBefore = masker.found;
  const read = decoded(text, masker, layer);
  const spans = secretSpans(read, masker, layer);
  masker.found += spans.length;
  return masker.found === foundBefore ? text : replaced(read, spans);
}

/** `maskText` for a string that is too long to hold. */
class TextMasker implements Streamed {
  private json?: Streamed | null;
  private opaque = false;
  private text = "";
  /** The start of `text` has been given out already, and is kept for the names in it. */
  private settled = 0;
  private wanted = 0;

  constructor(
    private readonly masker: Masker,
    private readonly layer: number,
  ) {}

  push(piece: string, last: boolean): string {
    if (this.json === undefined) {
      this.opaque = isOpaque(piece, this.layer) || isPacked(piece);
      this.json = STARTS_AS_JSON.test(piece) ? jsonMasker(this.masker, this.layer) : null;
    }
    if (this.opaque) return last ? this.masker.hide() : "";
    this.text += this.json ? this.json.push(piece, last) : piece;
    return last || this.text.length >= this.wanted ? this.settle(last) : "";
  }

  private settle(last: boolean): string {
    const { text, settled } = this;
    const spans = secretSpans(text, this.masker, this.layer).filter(({ end }) => end > settled);
    const edge = last ? text.length : Math.max(settled, text.length - OVERLAP);
    // A secret near the end may go on in the next piece.
    const waiting = spans.find(({ end }) => end > edge);
    const upTo = Math.max(settled, Math.min(edge, waiting?.start ?? edge));
    const done = spans.filter(({ end }) => end <= upTo);
    this.masker.found += done.length;
    this.opaque = text.length - upTo > MAX_PACKED_LENGTH;
    this.settled = Math.min(upTo, OVERLAP);
    this.text = text.slice(upTo - this.settled);
    this.wanted = 2 * this.text.length + OVERLAP;
    return replaced(text, done, settled, upTo);
  }
}

/** For raw text that may hold JSON. If this is false, neither it nor any string in it has a secret. */
export function hintsAtSecret(raw: string, masker: Masker): boolean {
  const hasKnown = !!masker.known && !masker.known.isEmpty;
  // An escape or a colour code may split a name, and any escape may be inside a known value.
  if (raw.includes("\\u") || raw.includes("\x1b") || (hasKnown && raw.includes("\\"))) return true;
  return (
    [masker.names.fragments, PACKED].some((pattern) => matchAt(pattern, raw, 0)) ||
    hintsAtFormat(raw) ||
    !!masker.known?.spansIn(raw).length
  );
}
