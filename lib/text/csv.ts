/** Spreadsheets run a cell that starts so, and some skip leading white space first. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?([eE][+-]?\d+)?$/;

function csvCell(cell: string): string {
  const inert = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  // Semicolons and tabs separate cells in some locales, where an unquoted one could start a formula.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One record, with its CRLF. A cell that a spreadsheet would run gets a leading apostrophe. */
export function csvLine(cells: string[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}
