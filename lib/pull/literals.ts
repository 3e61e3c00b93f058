/** As much of Python's and Jinja's syntax as the arguments of `xcom_pull` need. Nothing is evaluated. */

export type Literal = string | number | boolean | null | Literal[];

/** Word processors and chat programs curl quotes, and not always the right way. */
const STRING = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[‘’][^‘’']*[‘’']|[“”„][^“”"]*[“”"]/s.source;
const TOKEN = new RegExp(`${STRING}|#[^\\n]*|[^'"‘’“”„#,()[\\]{}]+|.`, "gs");
const WHOLE_STRING = new RegExp(`^([ru]?)(${STRING})$`, "s");
const ESCAPE = /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|['"\\nrtbf])/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const WORDS = new Map([
  ["none", null],
  ["null", null],
  ["true", true],
  ["false", false],
]);
const MAX_RANGE = 1000;

export const unescaped = (text: string) =>
  text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );

/** The comma-separated parts of a text that follows an opening bracket. Undefined if the bracket never closes. */
export function splitItems(text: string): { items: string[]; rest: string } | undefined {
  const items: string[] = [];
  let item = "";
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (depth < 0)
      return { items: item.trim() ? [...items, item.trim()] : items, rest: text.slice(index + 1) };
    if (depth === 0 && token === ",") {
      items.push(item.trim());
      item = "";
    } else item += token;
  }
  return undefined;
}

function range(bounds: string): number[] | undefined {
  const [first = 0, second] = bounds.split(",").map(Number);
  const [from, to] = second === undefined ? [0, first] : [first, second];
  return to - from > MAX_RANGE ? undefined : Array.from({ length: to - from }, (_, at) => from + at);
}

/** Undefined for anything whose value only the running task knows. Lists do not nest. */
export function readLiteral(text: string, inList = false): Literal | undefined {
  if (WORDS.has(text.toLowerCase())) return WORDS.get(text.toLowerCase());
  if (/^[-−]?\s*\d{1,9}$/.test(text)) return Number(text.replace("−", "-").replace(/\s/g, "")) || 0;
  const [, prefix, quoted] = WHOLE_STRING.exec(text) ?? [];
  if (quoted) return prefix === "r" ? quoted.slice(1, -1) : unescaped(quoted.slice(1, -1));
  if (inList) return undefined;

  const [, bounds] = /^range\(\s*(\d{1,9}\s*(?:,\s*\d{1,9}\s*)?)\)$/.exec(text) ?? [];
  if (bounds) return range(bounds);
  const list = /^[([]/.test(text) ? splitItems(text.slice(1)) : undefined;
  if (!list || list.rest) return undefined;
  const items = list.items.map((item) => readLiteral(item, true));
  if (!items.every((item) => item !== undefined)) return undefined;
  // Without a comma, round brackets make no tuple.
  return text.startsWith("(") && items.length === 1 && !/,\s*\)$/.test(text) ? items[0] : items;
}
