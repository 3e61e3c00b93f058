const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * Up to `count` different whole numbers from `first` to `last`. Any first few are spread evenly,
 * and they keep no fixed step, which would fall in with DAGs that take turns on a schedule.
 */
export function spreadOver(first: number, last: number, count: number): number[] {
  const span = last - first + 1;
  const picks = new Set<number>();
  let seed = 1;
  for (let n = 0; n < count; n++) {
    seed = (seed * 48271) % 2147483647;
    const jitter = seed / 2147483647 / count;
    picks.add(first + Math.floor(((n * GOLDEN + jitter) % 1) * span));
  }
  return [...picks];
}
