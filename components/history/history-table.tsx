"use client";

import Link from "next/link";
import { earliestFirst } from "@/features/history/lines";
import type { HistoryRow, MissingRun } from "@/features/history/models";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { diffHref, runGridHref, xcomHref } from "@/lib/links";
import { StateBadge } from "../ui/state-badge";
import { Time } from "../ui/time";
import { RowTags } from "../xcom/row-tags";
import { Size } from "../xcom/size";

interface HistoryTableProps {
  dagId: string;
  rows: HistoryRow[];
  missing: MissingRun[];
  openId?: string;
  picked: HistoryRow[];
  onPick(row: HistoryRow): void;
}

const WIDE_ONLY = "@max-3xl:hidden";

export function HistoryTable({ dagId, rows, missing, openId, picked, onPick }: HistoryTableProps) {
  const lines = [...rows, ...missing].sort((a, b) => earliestFirst(b, a));
  const valueLine = (row: HistoryRow) => (
    <tr key={row.id} aria-current={row.id === openId || undefined}>
      <td className="text-clip!">
        <input
          type="checkbox"
          aria-label={`Pick the value of ${row.runId}`}
          className="align-middle"
          checked={picked.includes(row)}
          onChange={() => onPick(row)}
        />
      </td>
      <td>
        <Link prefetch={false} className="link" href={xcomHref(row)}>
          <Time iso={row.runAfter} />
        </Link>
      </td>
      <td className={`font-mono text-muted ${WIDE_ONLY}`}>{row.runId}</td>
      <td className="text-muted">
        {row.changed && row.previousId ? (
          <Link
            prefetch={false}
            className="link"
            title="Show what changed"
            href={diffHref(row.previousId, row.id)}
          >
            changed
          </Link>
        ) : row.previousId ? (
          "same"
        ) : (
          "first"
        )}
      </td>
      <td className={`font-mono ${row.previousId && !row.changed ? "text-muted" : ""}`}>
        <RowTags row={row} />
        {row.mapIndex !== UNMAPPED && (
          <span className="tag float-right ml-1.5 leading-4">map {row.mapIndex}</span>
        )}
        <div className="truncate">{row.preview}</div>
      </td>
      <td className={`text-right text-muted tabular-nums ${WIDE_ONLY}`}>
        <Size row={row} />
      </td>
    </tr>
  );
  const missingLine = ({ runId, runAfter, taskState }: MissingRun) => (
    <tr key={runId} className="bg-warn-soft">
      <td />
      <td>
        <Link prefetch={false} className="link" href={runGridHref({ dagId, runId })}>
          <Time iso={runAfter} />
        </Link>
      </td>
      <td className={`font-mono text-muted ${WIDE_ONLY}`}>{runId}</td>
      <td className="text-warn">missing</td>
      <td>{taskState ? <StateBadge state={taskState} /> : "The task did not run"}</td>
      <td className={WIDE_ONLY} />
    </tr>
  );
  return (
    <div className="@container min-h-40 flex-1 overflow-auto">
      <table aria-label="Values over runs" className="data-table table-fixed">
        <thead>
          <tr>
            <th className="w-8">
              <span className="sr-only">Pick</span>
            </th>
            <th className="w-36" title="When the run was due">
              Due
            </th>
            <th className={`w-80 ${WIDE_ONLY}`}>Run</th>
            <th className="w-18">Change</th>
            <th>Value</th>
            <th className={`w-24 text-right! ${WIDE_ONLY}`}>Size</th>
          </tr>
        </thead>
        <tbody>{lines.map((line) => ("id" in line ? valueLine(line) : missingLine(line)))}</tbody>
      </table>
    </div>
  );
}
