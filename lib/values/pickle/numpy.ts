import { float, float32 } from "../atoms";
import { datetime, NANOS_PER_UNIT, NOT_A_TIME, timedelta, type Zone } from "../time";
import { atom, integer, numberText, sequence, type Value } from "../tree";
import {
  type ClassReader,
  type Converter,
  instanceOf,
  itemsOf,
  numberOf,
  type Pickled,
  stringOf,
  unfamiliar,
} from "./objects";
import { rawBytes } from "./standard";

export interface NumpyArray {
  /** numpy's name, such as `int64`. */
  dtype: string;
  shape: number[];
  /** With the last axis varying fastest. */
  cells: Value[];
}

const KINDS: Record<string, string> = { i: "int", u: "uint", f: "float", M: "datetime", m: "timedelta" };
const MISSING_TIME = -(2n ** 63n);

interface Dtype {
  name: string;
  size: number;
  read(view: DataView, at: number): Value;
}

function readInteger(view: DataView, at: number, size: number, signed: boolean): bigint {
  let value = 0n;
  for (let byte = size - 1; byte >= 0; byte--) value = (value << 8n) | BigInt(view.getUint8(at + byte));
  return signed ? BigInt.asIntN(size * 8, value) : value;
}

function timeDtype(kind: string, metadata: Pickled | undefined, zone: Zone | null): Dtype {
  const unit = String.fromCharCode(...rawBytes(itemsOf(itemsOf(metadata)[1])[0]).subarray(0, 2));
  const scale = NANOS_PER_UNIT.get(unit) ?? unfamiliar();
  const read: Dtype["read"] = (view, at) => {
    const count = view.getBigInt64(at, true);
    if (count === MISSING_TIME) return NOT_A_TIME;
    return kind === "M" ? datetime(count * scale, zone, "Timestamp") : timedelta(count * scale, "Timedelta");
  };
  return { name: `${KINDS[kind]}64[${unit}${zone === null ? "" : `, ${zone}`}]`, size: 8, read };
}

function dtypeOf(part: Pickled | undefined, zone: Zone | null): Dtype {
  const { args, state } = instanceOf(part);
  const code = stringOf(args[0]);
  const [kind = "", size] = [code[0], Number(code.slice(1))];
  const name = `${KINDS[kind]}${size * 8}`;
  const details = itemsOf(state);
  if (details[1] === ">") unfamiliar();
  if (kind === "O") return { name: "object", size: 0, read: unfamiliar };
  if (code === "b1") return { name: "bool", size, read: (view, at) => view.getUint8(at) !== 0 };
  if (code === "f8") return { name, size, read: (view, at) => float(view.getFloat64(at, true)) };
  if (code === "f4") return { name, size, read: (view, at) => float32(view.getFloat32(at, true)) };
  if (/^[iu][1248]$/.test(code))
    return { name, size, read: (view, at) => integer(readInteger(view, at, size, kind === "i")) };
  return kind === "M" || kind === "m" ? timeDtype(kind, details[8], zone) : unfamiliar();
}

function readCells(dtype: Dtype, data: Pickled | undefined, converter: Converter): Value[] {
  if (dtype.name === "object") return itemsOf(data).map(converter.convert);
  const bytes = rawBytes(data);
  converter.charge(bytes.length / dtype.size);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return Array.from({ length: bytes.length / dtype.size }, (_, index) =>
    dtype.read(view, index * dtype.size),
  );
}

/** An array of one or two dimensions. `zone` is the one pandas keeps beside an array of instants. */
export function readArray(
  part: Pickled | undefined,
  converter: Converter,
  zone: Zone | null = null,
): NumpyArray {
  const { name, args, state } = instanceOf(part);
  const buffered = name.endsWith("._frombuffer");
  const [dimensions, type, order, data] = buffered
    ? [args[2], args[1], args[3], args[0]]
    : itemsOf(state).slice(1);
  const shape = itemsOf(dimensions).map(numberOf);
  const dtype = dtypeOf(type, zone);
  const stored = readCells(dtype, data, converter);
  const [rows = 1, columns = 1] = shape;
  if (shape.length > 2 || rows < 0 || rows * columns !== stored.length || order === "K") unfamiliar();
  converter.charge(rows);
  // Arrays of objects are listed row by row whatever their order in memory.
  const byColumn = (order === true || order === "F") && dtype.name !== "object";
  const cells = byColumn
    ? stored.map((_, at) => stored[(at % columns) * rows + Math.floor(at / columns)] ?? null)
    : stored;
  return { dtype: dtype.name, shape, cells };
}

/** The rows of a two-dimensional array; a flat one is a single row. */
export function rowsOf({ shape, cells }: NumpyArray): Value[][] {
  const [rows = 0, width] = shape;
  if (width === undefined) return [cells];
  return Array.from({ length: rows }, (_, row) => cells.slice(row * width, (row + 1) * width));
}

const array: ClassReader = (object, converter) => {
  const read = readArray(object, converter);
  const items = read.shape.length === 2 ? rowsOf(read).map((row) => sequence("list", row)) : read.cells;
  return { kind: "call", className: "numpy.array", items: [sequence("list", items), read.dtype] };
};

const scalar: ClassReader = ({ args }, converter) => {
  const dtype = dtypeOf(args[0], null);
  const [value = unfamiliar()] = readCells(dtype, args[1], converter);
  const digits = numberText(value);
  return digits === null ? value : atom(dtype.name, digits);
};

export const NUMPY_READERS = ["numpy.core", "numpy._core"].flatMap((core): [string, ClassReader][] => [
  [`${core}.multiarray._reconstruct`, array],
  [`${core}.numeric._frombuffer`, array],
  [`${core}.multiarray.scalar`, scalar],
]);
