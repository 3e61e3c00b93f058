/** The value that this share of the others is at or below. Zero for none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  const place = (sorted.length - 1) * share;
  const [low = 0, high = low] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return low + (high - low) * (place % 1);
}

export const median = (values: ArrayLike<number>) => quantile(values, 0.5);

/** The standard deviation that these distances would have as normal noise, unmoved by the largest quarter. */
export const spreadOf = (distances: number[]) => quantile(distances.map(Math.abs), 0.75) / 1.15;

export const stepsOf = (values: number[], lag = 1) =>
  values.slice(lag).map((value, at) => value - (values[at] ?? 0));

export const shareOf = <T>(items: T[], test: (item: T) => boolean) =>
  items.filter(test).length / (items.length || 1);
