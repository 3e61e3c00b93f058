import type { SchemaElement, SchemaTree } from "hyparquet";
import { bytesAtom, float, float32, signedInteger } from "./atoms";
import { datetime, NANOS_PER_UNIT, NOT_A_TIME, timedelta, timeOfDay, type Zone } from "./time";
import { atom, DecodeError, integer, mapping, sequence, type Value } from "./tree";

type CellReader = (cell: unknown) => Value;

/** What pandas recorded about a column that Parquet's own types do not say. */
export interface PandasHints {
  dtype: string;
  zone: Zone | null;
}

const PARQUET_UNITS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };

const whole = (cell: unknown) => (cell instanceof Uint8Array ? signedInteger(cell) : BigInt(cell as bigint));

function decimalText(unscaled: bigint, scale: number): string {
  if (scale < 0 || scale > 100) throw new DecodeError("A decimal column's scale is out of range.");
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  const point = digits.length - scale;
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, point)}${scale ? "." : ""}${digits.slice(point)}`;
}

/** hyparquet would round these through a float or a Date. Without their type it hands over the stored integers. */
export function withoutLossyType(element: SchemaElement): SchemaElement {
  const lossy = /^(DECIMAL|DATE|TIME)/.test(element.logical_type?.type ?? element.converted_type ?? "");
  return lossy ? { ...element, logical_type: undefined, converted_type: undefined } : element;
}

function leafReader(element: SchemaElement, hints?: PandasHints): CellReader {
  const logical = element.logical_type;
  if (logical?.type === "DECIMAL") return (cell) => atom("Decimal", decimalText(whole(cell), logical.scale));
  if (logical?.type === "TIME") return (cell) => timeOfDay(whole(cell) * PARQUET_UNITS[logical.unit]);
  if (logical?.type === "DATE") {
    return (cell) => atom("date", datetime(whole(cell) * 86_400_000_000_000n, null).text.slice(0, 10));
  }
  if (logical?.type === "TIMESTAMP") {
    const zone = logical.isAdjustedToUTC ? (hints?.zone ?? "UTC") : null;
    return (cell) => datetime(whole(cell) * PARQUET_UNITS[logical.unit], zone, "Timestamp");
  }
  const durationUnit = NANOS_PER_UNIT.get(/^timedelta64\[(\w+)\]/.exec(hints?.dtype ?? "")?.[1] ?? "");
  if (durationUnit) return (cell) => timedelta(whole(cell) * durationUnit, "Timedelta");
  if (element.type === "FLOAT") return (cell) => float32(Number(cell));
  if (element.type === "DOUBLE" || logical?.type === "FLOAT16") return (cell) => float(Number(cell));
  return (cell) => {
    if (typeof cell === "string" || typeof cell === "boolean") return cell;
    return cell instanceof Uint8Array ? bytesAtom(cell) : integer(whole(cell));
  };
}

function groupReader({ element, children }: SchemaTree): CellReader {
  const [first, second] = children[0]?.children ?? [];
  if (element.converted_type === "LIST" && first) {
    const read = cellReader(first);
    return (cell) => sequence("list", Array.from(cell as unknown[], read));
  }
  if (element.converted_type === "MAP" && second) {
    const read = cellReader(second);
    return (cell) => mapping(Object.keys(cell as object), Object.values(cell as object).map(read));
  }
  const names = children.map((child) => child.element.name);
  const readers = children.map((child) => cellReader(child));
  return (cell) =>
    mapping(
      names,
      readers.map((read, at) => read((cell as Record<string, unknown>)[names[at] ?? ""])),
    );
}

/** Parquet has one null, which pandas reads back by the column's type. */
function missing(dtype = ""): Value {
  if (dtype.startsWith("float") || dtype === "str") return float(Number.NaN);
  return /^(datetime|timedelta)64/.test(dtype) ? NOT_A_TIME : null;
}

export function cellReader(column: SchemaTree, hints?: PandasHints): CellReader {
  const read = column.children.length > 0 ? groupReader(column) : leafReader(column.element, hints);
  const absent = missing(hints?.dtype);
  return (cell) => (cell === null || cell === undefined ? absent : read(cell));
}
