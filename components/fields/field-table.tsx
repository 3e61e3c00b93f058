"use client";

import { ArrowDown, ArrowUp, X } from "lucide-react";
import type { ReactNode } from "react";
import { useMemo, useState } from "react";
import type { DagOverview } from "@/features/fields/models";
import { sortedRuns } from "@/features/fields/sort";
import { runHref } from "@/lib/links";
import { plural } from "@/lib/text/format";
import { Button } from "../ui/button";
import { drawing, PLOT } from "../ui/chart";
import { StateBadge } from "../ui/state-badge";
import { Time } from "../ui/time";
import { useAddress } from "../ui/use-address";
import { cellHref, columnSeries } from "./column-series";

const FIRST_ROWS = 40;

interface FieldTableProps {
  overview: DagOverview;
  onChart(column: string): void;
  onRemove(column: string): void;
}

export function FieldTable({ overview: { rows, columns, findings }, onChart, onRemove }: FieldTableProps) {
  const [url, setUrl] = useAddress(["sort", "order"]);
  const [showsAll, showAll] = useState(false);
  const [sort, descending] = [url.get("sort") ?? undefined, url.get("order") === "desc"];
  const sorted = useMemo(
    () => sortedRuns(rows, columns, sort, descending),
    [rows, columns, sort, descending],
  );
  const lines = useMemo(
    () => columns.map((_, at) => columnSeries(rows, at)).map((own) => own && drawing(own.series).line),
    [rows, columns],
  );
  const found = new Map(
    findings.map(({ runId, column, message }) => [`${runId} ${column}`, message.replaceAll("`", "")]),
  );
  const Arrow = descending ? ArrowDown : ArrowUp;
  const order = (id: string) => (sort === id ? (descending ? "descending" : "ascending") : undefined);
  const sorter = (id: string, label: ReactNode) => (
    <button
      type="button"
      className="flex min-h-6 min-w-0 items-center gap-1 text-left hover:text-ink"
      onClick={() =>
        setUrl(
          sort === id && descending
            ? { sort: null, order: null }
            : { sort: id, order: sort === id ? "desc" : null },
          "push",
        )
      }
    >
      {label}
      {sort === id && <Arrow size={12} className="shrink-0" />}
    </button>
  );

  return (
    <>
      <div className="overflow-x-auto rounded-lg border">
        <table aria-label="Fields over runs" className="data-table field-table">
          <thead>
            <tr>
              <th aria-sort={order("state")}>{sorter("state", "State")}</th>
              <th aria-sort={order("due")}>{sorter("due", "Due")}</th>
              {columns.map(({ column, taskId, label }, at) => (
                <th key={column} aria-sort={order(column)}>
                  <div className="flex items-start justify-between gap-1">
                    {sorter(
                      column,
                      <span title={column} className="max-w-48 truncate font-mono">
                        <span className="block truncate text-[11px] font-normal">{taskId ?? "conf"}</span>
                        <span className="text-ink">{label}</span>
                      </span>,
                    )}
                    <button
                      type="button"
                      aria-label={`Remove the column ${column}`}
                      className="p-1.5 hover:text-ink"
                      onClick={() => onRemove(column)}
                    >
                      <X size={12} />
                    </button>
                  </div>
                  {lines[at] && (
                    <button
                      type="button"
                      aria-label={`Chart ${column}`}
                      title="Show in the chart"
                      className="block h-6 w-28 py-0.5"
                      onClick={() => onChart(column)}
                    >
                      <svg
                        {...PLOT}
                        aria-hidden="true"
                        className="size-full overflow-visible fill-none stroke-accent"
                      >
                        <path d={lines[at]} vectorEffect="non-scaling-stroke" />
                      </svg>
                    </button>
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {/* Plain links, as there are hundreds. */}
            {(showsAll ? sorted : sorted.slice(0, FIRST_ROWS)).map((row) => (
              <tr key={row.runId}>
                <td>
                  <StateBadge state={row.state} />
                </td>
                <td>
                  <a href={runHref(row)} title={row.runId} className="link">
                    <Time iso={row.runAfter} />
                  </a>
                </td>
                {columns.map((column, at) => {
                  const [cell, finding] = [row.cells[at], found.get(`${row.runId} ${column.column}`)];
                  return (
                    <td key={column.column} title={finding} data-found={finding && ""}>
                      {cell && (
                        <a href={cellHref(row, column, cell)}>
                          {finding && "▲ "}
                          {cell.text || '""'}
                        </a>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {!showsAll && sorted.length > FIRST_ROWS && (
        <Button className="self-start" onClick={() => showAll(true)}>
          Show all {plural(sorted.length, "run")}
        </Button>
      )}
    </>
  );
}
