/** Airflow's old guideline for the size of an XCom. Nothing enforces it. */
export const LARGE_VALUE_BYTES = 48 * 1024;

const grouped = new Intl.NumberFormat("en-US");

export const formatCount = (count: number) => grouped.format(count);

export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** For a limit, which is a round number. */
export const megabytes = (bytes: number) => `${formatCount(Math.round(bytes / 1e6))} MB`;

/** Exact below a megabyte. Units are powers of 1,000. */
export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${formatCount(bytes)} B`;
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${(bytes / 1000 ** power).toFixed(1)} ${["MB", "GB", "TB"][power - 2]}`;
}
