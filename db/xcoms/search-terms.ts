const MAX_TERMS = 3;
const MAX_SPELLINGS = 8;

/** Characters that every JSON writer stores as they are, and that the display never adds. */
const VERBATIM_RUN = /[\w!#$%&'+\-./;<=>?@^`|~]+/g;
const BEYOND_ASCII_RUN = /[^\0-\x7f]+/gu;

function casesOf(letter: string): string[] {
  const upper = letter.toUpperCase();
  const forms = [letter, letter.toLowerCase(), upper, upper.toLowerCase(), ...(upper === "Σ" ? ["ς"] : [])];
  return [...new Set(forms)].filter((form) => [...form].length === 1);
}

const escaped = (text: string) =>
  text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Databases fold case only for ASCII reliably, so the run's start is spelled out in each mix of cases. */
function spellingsOf(run: string): string[] {
  let spellings = [""];
  for (const letter of run) {
    const longer = spellings.flatMap((start) => casesOf(letter).map((form) => start + form));
    if (longer.length > MAX_SPELLINGS) break;
    spellings = longer;
  }
  // Python's json module escapes everything beyond ASCII.
  return spellings.flatMap((spelling) => [spelling, escaped(spelling)]);
}

/**
 * What stored JSON must hold if its display holds `needle`: one fragment of each term, ASCII in any case.
 * It only narrows the rows to decode, so it may let too many through but never too few.
 */
export function searchTerms(needle: string): string[][] {
  const verbatim = (needle.match(VERBATIM_RUN) ?? []).map((run) => [run]);
  const beyondAscii = (needle.match(BEYOND_ASCII_RUN) ?? []).map(spellingsOf);
  const weight = (term: string[]) => term.at(-1)?.length ?? 0;
  return [...verbatim, ...beyondAscii].sort((a, b) => weight(b) - weight(a)).slice(0, MAX_TERMS);
}
