/** Matches a text literally, in any case and any script. */
export function literalPattern(needle: string): RegExp {
  return new RegExp(RegExp.escape(needle), "iu");
}

export interface Excerpt {
  before: string;
  match: string;
  after: string;
}

/** `searched` is `text`, or a copy of it in which some characters cannot match. */
export function excerpt(
  text: string,
  pattern: RegExp,
  lead: number,
  trail: number,
  searched = text,
): Excerpt | null {
  const found = pattern.exec(searched);
  if (!found) return null;
  const start = Math.max(0, found.index - lead);
  const end = found.index + found[0].length;
  const before = text.slice(start, found.index).replace(/^[\udc00-\udfff]/, "");
  const after = text.slice(end, end + trail).replace(/[\ud800-\udbff]$/, "");
  return {
    before: start > 0 ? `…${before}` : before,
    match: found[0],
    after: end + trail < text.length ? `${after}…` : after,
  };
}
