import type { StorageReport } from "@/lib/airflow/storage";
import { formatBytes, formatCount } from "@/lib/text/format";
import { type ParamChanges, withParams } from "@/lib/url";

/** How a report's numbers and links are written. An estimate is marked, and keeps two digits. */
export function figuresOf({ estimated, keepsEarlierTries }: StorageReport) {
  const figure = (format: (amount: number) => string) => (amount: number) =>
    estimated ? `≈${format(Number(amount.toPrecision(2))).replace(".0 ", " ")}` : format(amount);
  return {
    count: figure(formatCount),
    size: figure(formatBytes),
    gridHref: (filter: ParamChanges) =>
      withParams("/", { ...filter, tries: keepsEarlierTries ? "all" : null }),
  };
}
