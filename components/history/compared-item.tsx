"use client";

import { ChevronDown, ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import type { ComparedXcom } from "@/features/history/models";
import { taskLabel } from "@/lib/airflow/run";
import { historyHref, xcomHref } from "@/lib/links";
import { Button } from "../ui/button";
import { Answer } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { ChangeList, SideLine } from "../xcom/change-list";

export function ComparedItem({ status, before, after, opened }: ComparedXcom & { opened: boolean }) {
  const [open, setOpen] = useState(opened);
  const pair = before && after && { before: before.id, after: after.id };
  const diff = useApi("/api/diff", pair && open ? pair : null);
  const row = after ?? before;
  if (!row) return null;
  return (
    <li className="rounded-lg border text-xs">
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 rounded-t-lg border-b bg-raised px-3">
        <Link prefetch={false} className="link font-mono wrap-anywhere" href={xcomHref(row)}>
          {taskLabel(row)} / {row.key}
        </Link>
        <span className="tag mr-auto">{status === "uncompared" ? "not compared yet" : status}</span>
        {pair && (
          <Button variant="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? <ChevronDown size={14} /> : <ChevronRight size={14} />} Diff
          </Button>
        )}
        <Link prefetch={false} className="link" href={historyHref(row)}>
          History
        </Link>
      </div>
      {pair && open ? (
        <Answer of={diff}>{(diff) => <ChangeList diff={diff} />}</Answer>
      ) : (
        <div className="flex flex-col gap-0.5 px-3 py-1.5">
          {before && <SideLine when="before" text={before.preview} />}
          {after && <SideLine when="after" text={after.preview} />}
        </div>
      )}
    </li>
  );
}
