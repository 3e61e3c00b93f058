import { plainText } from "../display";
import { checkFrameSize, type FilledColumn, frameOf, rangeColumns } from "../frame";
import { datetime, NANOS_PER_UNIT, NOT_A_TIME } from "../time";
import { type NumpyArray, readArray, rowsOf } from "./numpy";
import {
  bigintOf,
  type ClassReader,
  type Converter,
  entryOf,
  instanceOf,
  isInstance,
  itemsOf,
  numberOf,
  type Pickled,
  unfamiliar,
} from "./objects";
import { zoneOf } from "./standard";

/** numpy's codes for a time's resolution. */
const UNITS: Record<number, string> = { 7: "s", 8: "ms", 9: "us", 10: "ns" };

/** A block's or an index's values: a numpy array, or one of pandas' wrappers around one. */
function readValues(part: Pickled | undefined, converter: Converter): NumpyArray {
  const { name, state } = instanceOf(part);
  if (name.startsWith("numpy.")) return readArray(part, converter);
  if (name.startsWith("pandas.core.arrays.")) {
    const data = readArray(entryOf(state, "_data"), converter);
    const missing = readArray(entryOf(state, "_mask"), converter).cells;
    const dtype = data.dtype.replace(/^u?./, (start) => start.toUpperCase()).replace("Bool", "boolean");
    return { ...data, dtype, cells: data.cells.map((cell, at) => (missing[at] ? null : cell)) };
  }
  const [type, array] = itemsOf(state);
  const dtype = instanceOf(type);
  if (dtype.name.endsWith("CategoricalDtype")) {
    const categories = readIndex(entryOf(dtype.state, "categories"), converter).cells;
    const codes = readArray(array, converter);
    return {
      ...codes,
      dtype: "category",
      cells: codes.cells.map((code) => categories[Number(code)] ?? null),
    };
  }
  if (dtype.name.endsWith("DatetimeTZDtype"))
    return readArray(array, converter, zoneOf(entryOf(dtype.state, "tz")));
  return /^numpy\.|StringDtype$/.test(dtype.name) ? readArray(array, converter) : unfamiliar();
}

function readIndex(part: Pickled | undefined, converter: Converter): FilledColumn & { plain?: boolean } {
  const fields = instanceOf(part).args[1];
  const label = converter.convert(entryOf(fields, "name"));
  const name = label === null ? null : plainText(label);
  const data = entryOf(fields, "data");
  if (data !== undefined) {
    const { dtype, cells } = readValues(data, converter);
    return { name: name ?? "index", type: dtype, cells };
  }
  const bound = (key: string) => numberOf(entryOf(fields, key));
  const length = Math.max(0, Math.ceil((bound("stop") - bound("start")) / bound("step")));
  converter.charge(length);
  const [column] = rangeColumns(name, bound("start"), bound("step"), length);
  return (
    column ?? { name: "index", type: "int64", cells: Array.from({ length }, (_, at) => at), plain: true }
  );
}

/** Which of the frame's columns a block's rows are. */
function placesOf(part: Pickled | undefined, converter: Converter): (row: number) => number {
  if (isInstance(part) && part.name === "builtins.slice") {
    return (row) => numberOf(part.args[0]) + row * numberOf(part.args[2]);
  }
  const { cells } = readArray(part, converter);
  return (row) => Number(cells[row]);
}

const frame: ClassReader = ({ state }, converter) => {
  const [blocks, axes] = instanceOf(entryOf(state, "_mgr")).args;
  const [labels = unfamiliar(), index = unfamiliar()] = itemsOf(axes).map((axis) =>
    readIndex(axis, converter),
  );
  checkFrameSize(index.cells.length, labels.cells.length);
  const placed = new Map<number, Omit<FilledColumn, "name">>();
  for (const block of itemsOf(blocks)) {
    const [data, placement] = instanceOf(block).args;
    const values = readValues(data, converter);
    const place = placesOf(placement, converter);
    for (const [row, cells] of rowsOf(values).entries())
      placed.set(place(row), { type: values.dtype, cells });
  }
  const columns = labels.cells.map((label, at) => ({
    name: plainText(label),
    ...(placed.get(at) ?? unfamiliar()),
  }));
  return frameOf(index.plain ? columns : [index, ...columns], index.cells.length);
};

const timestamp: ClassReader = ({ args }) => {
  const scale = NANOS_PER_UNIT.get(UNITS[numberOf(args[3] ?? 10)] ?? "") ?? unfamiliar();
  return datetime(bigintOf(args[0]) * scale, zoneOf(args[2]), "Timestamp");
};

export const PANDAS_READERS: [string, ClassReader][] = [
  ["pandas.core.frame.DataFrame", frame],
  ["pandas.DataFrame", frame],
  ["pandas._libs.tslibs.timestamps._unpickle_timestamp", timestamp],
  ["pandas._libs.tslibs.nattype._nat_unpickle", () => NOT_A_TIME],
];
