import { compareMagnitudes } from "./magnitude";
import { isSequence, numberText, type Value } from "./tree";

export interface Series {
  /** Heights to draw. NaN where an item is missing or not finite. */
  points: Float64Array;
  /** The places of the smallest and largest item, whose exact digits the value has. */
  lowest: number;
  highest: number;
  /** With `≈` before it where it may be rounded. */
  mean: string;
  gaps: number;
}

const INTEGER = /^-?\d+$/;

/** To two decimals, however long the integers are. */
function exactMean(integers: bigint[]): string {
  const sum = integers.reduce((total, item) => total + item, 0n);
  const size = BigInt(integers.length);
  const hundredths = ((sum < 0n ? -sum : sum) * 200n + size) / (2n * size);
  const digits = `${sum < 0n ? "-" : ""}${hundredths / 100n}.${String(hundredths % 100n).padStart(2, "0")}`;
  return `${(sum * 100n) % size === 0n ? "" : "≈ "}${digits.replace(/\.?0+$/, "")}`;
}

/** A list or tuple of numbers, at least two of them finite. */
export function seriesOf(value: Value): Series | null {
  if (!isSequence(value) || value.type.endsWith("set")) return null;
  const { items } = value;
  if (!items.every((item) => typeof item === "number" || item === null || numberText(item) !== null))
    return null;
  const points = new Float64Array(items.length);
  const order = (a: number, b: number) =>
    (points[a] ?? 0) - (points[b] ?? 0) ||
    (items[a] === items[b]
      ? 0
      : compareMagnitudes(
          { near: 0, exact: numberText(items[a]) ?? "" },
          { near: 0, exact: numberText(items[b]) ?? "" },
        ));
  let [lowest, highest, mean, count] = [-1, -1, 0, 0];
  items.forEach((item, at) => {
    const point = typeof item === "number" ? item : Number(numberText(item) ?? Number.NaN);
    points[at] = Number.isFinite(point) ? point : Number.NaN;
    if (!Number.isFinite(point)) return;
    if (lowest < 0 || order(at, lowest) < 0) lowest = at;
    if (highest < 0 || order(at, highest) > 0) highest = at;
    count++;
    mean += point / count - mean / count;
  });
  if (count < 2) return null;
  const series = { points, lowest, highest, gaps: points.length - count };
  const isLong = Math.max(-(points[lowest] ?? 0), points[highest] ?? 0) >= 1e6;
  if (!items.every((item) => item === null || INTEGER.test(numberText(item) ?? "")))
    return { ...series, mean: `≈ ${Number(mean.toPrecision(isLong ? 12 : 6))}` };
  // Floats cannot tell long integers apart, but they can hold the distances from the smallest.
  const integers = items.map((item) => (item === null ? null : BigInt(numberText(item) ?? 0)));
  const floor = integers[lowest] ?? 0n;
  points.set(integers.map((item) => (item === null ? Number.NaN : Number(item - floor))));
  return { ...series, mean: exactMean(integers.filter((item) => item !== null)) };
}

/** The places to draw: all of a short series, else each stretch's extremes, so that no spike is lost. */
export function placesToDraw({ points }: Series, stretches: number): number[] {
  if (points.length <= stretches * 2) return Array.from(points, (_, at) => at);
  return Array.from({ length: stretches }, (_, stretch) => {
    const start = Math.floor((stretch * points.length) / stretches);
    const end = Math.floor(((stretch + 1) * points.length) / stretches);
    let [low, high] = [start, start];
    for (let at = start; at < end; at++) {
      const point = points[at] ?? Number.NaN;
      if (point < (points[low] ?? 0) || Number.isNaN(points[low])) low = at;
      if (point > (points[high] ?? 0) || Number.isNaN(points[high])) high = at;
    }
    return low < high ? [low, high] : [high, low];
  }).flat();
}
