import { isSequence, numberText, type Value } from "./tree";

export interface Series {
  /** NaN where an item is missing or not finite. */
  points: Float64Array;
  /** The places of the smallest and largest item, whose exact digits the value has. */
  lowest: number;
  highest: number;
  mean: number;
  gaps: number;
}

/** A list or tuple of numbers, at least two of them finite. */
export function seriesOf(value: Value): Series | null {
  if (!isSequence(value) || value.type.endsWith("set")) return null;
  if (!value.items.every((item) => typeof item === "number" || item === null || numberText(item) !== null))
    return null;
  const points = new Float64Array(value.items.length);
  let [lowest, highest, mean, count] = [-1, -1, 0, 0];
  value.items.forEach((item, at) => {
    const point = typeof item === "number" ? item : Number(numberText(item) ?? Number.NaN);
    points[at] = Number.isFinite(point) ? point : Number.NaN;
    if (!Number.isFinite(point)) return;
    if (point < (points[lowest] ?? Infinity)) lowest = at;
    if (point > (points[highest] ?? -Infinity)) highest = at;
    count++;
    mean += point / count - mean / count;
  });
  return count > 1 ? { points, lowest, highest, mean, gaps: points.length - count } : null;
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
