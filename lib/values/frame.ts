import { formatCount } from "../text/format";
import { type Column, DecodeError, type Frame, forEachContainer, mapping, type Value } from "./tree";

const MAX_CELLS = 2_000_000;

export interface FilledColumn extends Column {
  cells: Value[];
}

export function checkFrameSize(rows: number, columns: number): void {
  if (rows * Math.max(1, columns) <= MAX_CELLS) return;
  throw new DecodeError(`It has more than ${formatCount(MAX_CELLS)} cells.`);
}

/** The column for a RangeIndex; none for the default one, which only numbers the rows. */
export function rangeColumns(name: string | null, start: number, step: number, rows: number): FilledColumn[] {
  if (name === null && start === 0 && step === 1) return [];
  return [
    {
      name: name ?? "index",
      type: "int64",
      cells: Array.from({ length: rows }, (_, row) => start + row * step),
    },
  ];
}

export function frameOf(columns: FilledColumn[], rowCount: number): Frame {
  if (columns.some(({ cells }) => cells.length !== rowCount))
    throw new DecodeError("Its columns differ in length.");
  const names = columns.map(({ name }) => name);
  const items = Array.from({ length: rowCount }, (_, row) =>
    mapping(
      names,
      columns.map(({ cells }) => cells[row] ?? null),
    ),
  );
  return { kind: "frame", columns: columns.map(({ name, type }) => ({ name, type })), rowCount, items };
}

export function unreadFrames(value: Value): Frame[] {
  const frames: Frame[] = [];
  forEachContainer(value, (container) => {
    if (container.kind === "frame" && container.parquet) frames.push(container);
  });
  return frames;
}
