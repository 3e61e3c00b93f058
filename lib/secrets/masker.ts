import type { KnownSecrets } from "./known";
import { MASK } from "./mask";
import { Names } from "./names";

interface Extras {
  /** Blanked wherever they appear, even with no name beside them. */
  known?: KnownSecrets;
  /** Is told each secret that is hidden. */
  learn?(secret: string): void;
}

/** A stretch of text to replace. */
export interface Span {
  start: number;
  end: number;
  /** The mask, unless given. */
  replacement?: string;
}

let latest: { extra: string; names: Names } | undefined;

/** What to mask by, for `maskValue`, `maskText` and `JsonMasker`, and the count of what they have hidden. */
export class Masker {
  found = 0;
  readonly names: Names;
  readonly known?: KnownSecrets;
  readonly learn?: Extras["learn"];

  constructor(extraNames: readonly string[], { known, learn }: Extras = {}) {
    // A page makes a masker for each row, and all of them judge the same names.
    const extra = extraNames.join();
    if (latest?.extra !== extra) latest = { extra, names: new Names(extraNames) };
    this.names = latest.names;
    this.known = known;
    this.learn = learn;
  }

  hide(): string {
    this.found++;
    return MASK;
  }
}

/** In order, with those that overlap joined. */
export function merged<S extends Span>(spans: S[]): S[] {
  const result: S[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || span.start >= last.end) result.push(span);
    else if (span.end > last.end)
      result[result.length - 1] = { ...span, start: last.start, replacement: undefined };
  }
  return result;
}

/** `text` between two places, with the parts that merged spans cover replaced. */
export function replaced(text: string, spans: Span[], from = 0, to = text.length): string {
  let result = "";
  let copied = from;
  for (const { start, end, replacement = MASK } of spans) {
    result += text.slice(copied, Math.max(start, from)) + replacement;
    copied = end;
  }
  return result + text.slice(copied, to);
}
