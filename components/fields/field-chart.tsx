"use client";

import { useRouter } from "next/navigation";
import { useMemo } from "react";
import type { DagOverview } from "@/features/fields/models";
import { formatTime } from "@/lib/time";
import { Chart } from "../ui/chart";
import { usePreferences } from "../ui/preferences";
import { cellHref, columnSeries } from "./column-series";

/** The column that is named, else the first numeric one with a finding, else the first numeric one. */
export function FieldChart({
  overview: { rows, columns, findings },
  named,
}: {
  overview: DagOverview;
  named: string | null;
}) {
  const [router, [{ zone }]] = [useRouter(), usePreferences()];
  const wanted = [named, ...findings.map(({ column }) => column), ...columns.map(({ column }) => column)];
  const at =
    wanted
      .map((name) => columns.findIndex(({ column }) => column === name))
      .find((at) => at >= 0 && rows.filter(({ cells }) => cells[at]?.number).length > 1) ?? -1;
  const [column, own] = [columns[at], useMemo(() => columnSeries(rows, at), [rows, at])];
  if (!column || !own) return null;
  const { series, items, runs } = own;
  const marks = findings
    .filter((finding) => finding.column === column.column)
    .map(
      ({ runId, message }) =>
        [runs.findIndex((run) => run.runId === runId), message.replaceAll("`", "")] as const,
    );
  return (
    <section aria-label="Chart" className="rounded-lg border *:border-b-0">
      <h3 className="px-4 pt-2 font-mono text-xs">
        {column.taskId ?? "conf"} · {column.label}
        {rows.some(({ cells }) => cells[at]?.count) && !column.isLength && (
          <span className="font-sans text-muted"> (the largest of each run)</span>
        )}
      </h3>
      <Chart
        series={series}
        items={items}
        marks={new Map(marks.filter(([place]) => place >= 0))}
        nameOf={(place) => formatTime(runs[place]?.runAfter ?? "", zone).slice(0, 16)}
        onPick={(place) => runs[place] && router.push(cellHref(runs[place], column, runs[place].cells[at]))}
      />
    </section>
  );
}
