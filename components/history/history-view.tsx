"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { earliestFirst } from "@/features/history/lines";
import type { HistoryRow, ValueHistory } from "@/features/history/models";
import { diffHref } from "@/lib/links";
import { plural } from "@/lib/text/format";
import { Button, buttonClass } from "../ui/button";
import { Empty } from "../ui/notice";
import { useAddress } from "../ui/use-address";
import { useHidesXcoms, XCOMS_HIDDEN } from "../xcom/scope";
import { HistoryChart } from "./history-chart";
import { HistoryTable } from "./history-table";

interface HistoryViewProps {
  history: ValueHistory;
  /** Newer values exist than this page's. */
  older?: boolean;
  /** The XCom whose panel this is. */
  openId?: string;
  /** More controls for the bar. */
  children: ReactNode;
}

export function HistoryView({ history, older = false, openId, children }: HistoryViewProps) {
  const [url, setUrl] = useAddress(["dag", "only"]);
  const [picked, setPicked] = useState<HistoryRow[]>([]);
  const { rows, next, missing, missingCount } = history;
  const hidden = useHidesXcoms(url.get("dag"));
  if (rows.length === 0 && hidden) return <Empty title="No XComs that you may read">{XCOMS_HIDDEN}</Empty>;
  if (rows.length === 0 && !next && !older) {
    return (
      <Empty title="No run has this value">
        {missingCount === 0
          ? "This DAG has no run."
          : `The DAG has ${plural(missingCount, "run")}, and none holds this task and key.`}{" "}
        Names are exact, and case matters.
      </Empty>
    );
  }
  const changesOnly = url.get("only") === "changes";
  const changes = rows.filter((row) => row.changed);
  const [before, after] = picked.toSorted(earliestFirst);
  const toggle = (row: HistoryRow) =>
    setPicked(picked.includes(row) ? picked.filter((other) => other !== row) : [...picked.slice(-1), row]);
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <HistoryChart rows={rows} isWindow={older || next !== null} />
      <div className="flex flex-wrap items-center gap-1.5 border-b px-3 py-2">
        <p className="mr-auto text-muted">
          {plural(rows.length, "value")}, {plural(changes.length, "change")}
          {missingCount > 0 && `, missing in ${plural(missingCount, "run")}`}
          {missingCount > missing.length && ` (the newest ${missing.length} are listed)`}
        </p>
        {before && after ? (
          <Link prefetch={false} className={buttonClass("primary")} href={diffHref(before.id, after.id)}>
            Diff the two
          </Link>
        ) : (
          before && <span className="text-muted">Tick another to diff</span>
        )}
        <Button aria-pressed={changesOnly} onClick={() => setUrl({ only: changesOnly ? null : "changes" })}>
          Changes only
        </Button>
        {children}
      </div>
      <HistoryTable
        dagId={rows[0]?.dagId ?? url.get("dag") ?? ""}
        rows={changesOnly ? rows.filter((row) => row.changed || !row.previousId) : rows}
        missing={missing}
        openId={openId}
        picked={picked}
        onPick={toggle}
      />
    </div>
  );
}
