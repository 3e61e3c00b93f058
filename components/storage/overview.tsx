"use client";

import { useRouter } from "next/navigation";
import { growth } from "@/features/storage/growth";
import type { StorageReport } from "@/lib/airflow/storage";
import { formatBytes } from "@/lib/text/format";
import { seriesOf } from "@/lib/values/series";
import { sequence } from "@/lib/values/tree";
import { Chart } from "../ui/chart";
import { figuresOf } from "./figures";

export function Overview({ report }: { report: StorageReport }) {
  const router = useRouter();
  const { total, bytesRange, diskBytes, storedSizeIsExact } = report;
  const { count, size, gridHref } = figuresOf(report);
  const tiles = [
    ["XComs", count(total.rows), `${count(total.large)} above 48 KB`],
    [
      "Serialized",
      size(total.bytes),
      bytesRange ? `Between ${bytesRange.map(formatBytes).join(" and ")}` : "What tasks send and receive",
    ],
    !storedSizeIsExact && ["Stored", size(total.storedBytes), "In the engine's own form"],
    diskBytes !== null && ["On disk", formatBytes(diskBytes), "With indexes and free space"],
  ].filter((tile) => tile !== false);
  const days = growth(report.days);
  const series = seriesOf(
    sequence(
      "list",
      days.map(({ bytes }) => bytes),
    ),
  );
  return (
    <>
      <dl className="grid grid-cols-2 gap-3 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
        {tiles.map(([name, figure, note]) => (
          <div key={name} className="rounded-lg border p-3">
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="text-lg font-semibold tabular-nums">{figure}</dd>
            <dd className="text-xs text-muted">{note}</dd>
          </div>
        ))}
      </dl>
      {series && (
        <section aria-label="Growth" className="rounded-lg border *:border-b-0">
          <p className="px-3 pt-2 text-xs text-muted">
            <b className="font-medium text-ink">Growth.</b> Serialized size of the XComs now held, added up by
            the day they were pushed: {days[1]?.day} to {days.at(-1)?.day} UTC.
          </p>
          <Chart
            series={series}
            items={days.map(({ bytes }) => size(bytes))}
            nameOf={(at) => days[at]?.day ?? ""}
            bare
            onPick={(at) => router.push(gridHref({ pushed_from: days[at]?.day, pushed_to: days[at]?.day }))}
          />
        </section>
      )}
    </>
  );
}
