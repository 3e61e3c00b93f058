const FEW = 32;

/** Most lists here are short, and for those the native sort costs more to set up than sorting does. */
function ascending(values: number[]): ArrayLike<number> {
  if (values.length > FEW) return new Float64Array(values).sort();
  const sorted = values.slice();
  for (let next = 1; next < sorted.length; next++) {
    const value = sorted[next] as number;
    let at = next;
    for (; at > 0 && (sorted[at - 1] as number) > value; at--) sorted[at] = sorted[at - 1] as number;
    sorted[at] = value;
  }
  return sorted;
}

/** The value that this share of the others is at or below. Zero for none. */
export function quantile(values: number[], share: number): number {
  const sorted = ascending(values);
  const place = (sorted.length - 1) * share;
  const low = sorted[Math.floor(place)] ?? 0;
  return low + ((sorted[Math.ceil(place)] ?? low) - low) * (place % 1);
}

export const median = (values: number[]) => quantile(values, 0.5);

/** The standard deviation that these distances would have as normal noise, unmoved by the largest quarter. */
export const spreadOf = (distances: number[]) => quantile(distances.map(Math.abs), 0.75) / 1.15;

export const stepsOf = (values: number[], lag = 1) =>
  values.slice(lag).map((value, at) => value - (values[at] ?? 0));

export const shareOf = <T>(items: T[], test: (item: T) => boolean) =>
  items.filter(test).length / (items.length || 1);

const NEARLY_ALWAYS = 0.8;

/** Whether each is unlike the one before, with few exceptions: an id, a time, a noisy count. */
export const differsNearlyAlways = (texts: string[]) =>
  shareOf(
    texts.slice(1).map((text, at) => text !== texts[at]),
    Boolean,
  ) >= NEARLY_ALWAYS;
