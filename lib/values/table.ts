import { compare } from "../text/compare";
import { csvLine } from "../text/csv";
import { plainText } from "./display";
import { compareMagnitudes, type Magnitude, magnitudeOf } from "./magnitude";
import {
  type Column,
  type Container,
  isAtom,
  isContainer,
  isMapping,
  isSequence,
  typeName,
  type Value,
} from "./tree";

const MAX_COLUMNS = 200;
const SAMPLE_ROWS = 200;
const DOUBLE_WIDTH = /[\u2e80-\ud7af]/g;

export interface Table {
  columns: Column[];
  rows: Container[];
  /** Where in a row a column's cell is; -1 where the row lacks it. */
  place(row: Container, column: number): number;
}

export interface Sort {
  column: number;
  descending: boolean;
}

export function cellOf(table: Table, row: number, column: number): Value | undefined {
  const record = table.rows[row];
  return record?.items[table.place(record, column)];
}

/** Null past `MAX_COLUMNS`: such keys are data, not column names. */
function recordNames(records: Value[]): string[] | null {
  const names = new Set<string>();
  let previous: Value[] | undefined;
  for (const record of records) {
    if (!isMapping(record) || names.size > MAX_COLUMNS) return null;
    if (record.keys === previous) continue;
    previous = record.keys;
    for (const key of record.keys) {
      if (typeof key !== "string") return null;
      names.add(key);
    }
  }
  return names.size > 0 && names.size <= MAX_COLUMNS ? [...names] : null;
}

/** Rows as a database cursor returns them. */
function positionNames(rows: Value[]): string[] | null {
  const width = isSequence(rows[0]) ? rows[0].items.length : 0;
  const regular = rows.every(
    (row) => isSequence(row) && !row.type.endsWith("set") && row.items.length === width,
  );
  return regular && rows.length > 1 && width > 1 && width <= MAX_COLUMNS
    ? Array.from({ length: width }, (_, at) => String(at))
    : null;
}

/** A DataFrame, a list of records, or a list of rows of one length. */
export function tableOf(value: Value): Table | null {
  if (!isContainer(value)) return null;
  const rows = value.items as Container[];
  if (value.kind === "frame") {
    return value.columns.length > 0 && !value.note
      ? { columns: value.columns, rows, place: (_, column) => column }
      : null;
  }
  const names = value.kind === "sequence" && (recordNames(rows) ?? positionNames(rows));
  if (!names) return null;
  const place: Table["place"] = (row, column) =>
    row.kind === "mapping" ? row.keys.lastIndexOf(names[column] ?? "") : column;
  const columns = names.map((name, column) => {
    const types = new Set<string>();
    for (const row of rows) {
      const cell = row.items[place(row, column)];
      if (cell !== undefined && cell !== null) types.add(typeName(cell));
    }
    return { name, type: [...types].join(" | ") || "NoneType" };
  });
  return { columns, rows, place };
}

/** The longest text among a column's first cells, for its width. */
export function sampleLength(table: Table, column: number, spell: (cell: Value) => string): number {
  const lengths = table.rows
    .slice(0, SAMPLE_ROWS)
    .map((_, row) => spell(cellOf(table, row, column) ?? "").replace(DOUBLE_WIDTH, "  ").length);
  return Math.max(0, ...lengths);
}

/** Numbers and instants by size, then text, then what is missing. */
function sortKey(cell: Value | undefined): Magnitude | string | null {
  if (cell === undefined || cell === null) return null;
  if (typeof cell === "number") return { near: cell, exact: String(cell) };
  if (isAtom(cell) && /^(s?NaN\d*|NaT)$/i.test(cell.text)) return null;
  return (isAtom(cell) && magnitudeOf(cell.text)) || plainText(cell, { limit: 200 }).toLowerCase();
}

/** The numbers of the rows that match, in the order to show them. */
export function arrangeRows(table: Table, sort: Sort | null, filter: RegExp | null): number[] {
  const all = table.rows.map((_, row) => row);
  const rows = filter
    ? all.filter((row) => table.rows[row]?.items.some((cell) => filter.test(plainText(cell))))
    : all;
  if (!sort) return rows;
  const keys = table.rows.map((_, row) => sortKey(cellOf(table, row, sort.column)));
  const direction = sort.descending ? -1 : 1;
  return rows.sort((first, second) => {
    const a = keys[first] ?? null;
    const b = keys[second] ?? null;
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === "string") return direction * (typeof b === "string" ? compare(a, b) : 1);
    return direction * (typeof b === "string" ? -1 : compareMagnitudes(a, b));
  });
}

export function tableCsv(table: Table, rows: number[]): string {
  const cellText = (cell: Value | undefined) => (cell === undefined || cell === null ? "" : plainText(cell));
  const lines = rows.map((row) =>
    csvLine(table.columns.map((_, column) => cellText(cellOf(table, row, column)))),
  );
  return csvLine(table.columns.map(({ name }) => name)) + lines.join("");
}
