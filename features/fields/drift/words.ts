import { plural } from "@/lib/text/format";
import { quantile } from "./statistics";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const rounded = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const grouped = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 6,
  roundingPriority: "morePrecision",
  maximumFractionDigits: 0,
});

/** In UTC: `3 Mar`, or with `withTime`, `3 Mar at 14:00`. */
export function dayWords(iso: string, withTime: boolean): string {
  const day = `${Number(iso.slice(8, 10))} ${MONTHS[Number(iso.slice(5, 7)) - 1]}`;
  return withTime ? `${day} at ${iso.slice(11, 16)}` : day;
}

/** Every digit of a whole number, and six of another. */
export const numberWords = (digits: string) =>
  /^-?\d+$/.test(digits) ? BigInt(digits).toLocaleString("en-US") : grouped.format(Number(digits));

/** Where four in five of them lie. */
export function rangeWords(values: number[]): string {
  const areWhole = values.every(Number.isInteger);
  const [low = 0, high = 0] = [0.1, 0.9]
    .map((share) => quantile(values, share))
    .map((end) => (areWhole ? Math.round(end) : end));
  if (low === high) return grouped.format(low);
  const format = rounded.format(low) === rounded.format(high) ? grouped : rounded;
  return `${format.format(low)} to ${format.format(high)}`;
}

export const forRuns = (runs: number) => (runs > 1 ? ` for ${plural(runs, "run")}` : "");
