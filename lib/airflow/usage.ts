import type { Usage } from "./storage";

export const noUsage = (): Usage => ({ rows: 0, bytes: 0, storedBytes: 0, large: 0 });

export function addUsage(sum: Usage, part: Usage, weight = 1): Usage {
  sum.rows += part.rows * weight;
  sum.bytes += part.bytes * weight;
  sum.storedBytes += part.storedBytes * weight;
  sum.large += part.large * weight;
  return sum;
}
