/** A printed DataFrame or CSV has each name far from its values. */
import type { Span } from "./masker";
import { matchAt } from "./printed";

const HEADING_START = /(?<=(?:^|\n|was: )([\w ,;|\t.-]{0,2000}))/y;
const HEADING_REST = /([\w ,;|\t.-]{0,2000})\\?\r?\n/y;
const ROW = /([^\r\n]+)\r?(?:\n|$)/y;
/** pandas pads its columns, and starts each row with its index. */
const PADDED_ROW = /^(\S+ {2,}|\.+ )\S/;

function* rowsFrom(text: string, from: number): Generator<{ row: string; start: number }> {
  for (let match = matchAt(ROW, text, from); match; match = matchAt(ROW, text, match.index + match[0].length))
    yield { row: match[1] ?? "", start: match.index };
}

/** The cells under a heading, if the name is in one. A padded row is hidden whole, as a cell may hold spaces. */
export function cellSpans(text: string, name: Span): Span[] {
  const [rest, after = ""] = matchAt(HEADING_REST, text, name.end) ?? [];
  const before = rest && matchAt(HEADING_START, text, name.start)?.[1];
  if (!rest || before === undefined) return [];
  const separator = /([,;|\t]) ?$/.exec(before)?.[1] ?? /^ ?([,;|\t])/.exec(after)?.[1];
  const spans: Span[] = [];
  if (!separator) {
    for (const { row, start } of before.includes("  ") ? rowsFrom(text, name.end + rest.length) : []) {
      if (!PADDED_ROW.test(row)) break;
      spans.push({ start, end: start + row.length });
    }
    return spans;
  }
  const column = before.split(separator).length - 1;
  const width = column + after.split(separator).length;
  for (const { row, start } of rowsFrom(text, name.end + rest.length)) {
    const cells = row.split(separator);
    if (cells.length < width) break;
    // A separator inside a quoted cell leaves it unknown which is which.
    const [from, count] = cells.length === width ? [column, 1] : [0, cells.length];
    const offset = start + cells.slice(0, from).join(separator).length + Math.min(from, 1);
    const cell = cells.slice(from, from + count).join(separator);
    if (/\w/.test(cell)) spans.push({ start: offset, end: offset + cell.length });
  }
  return spans;
}
