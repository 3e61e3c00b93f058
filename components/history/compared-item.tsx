"use client";

import { ChevronDown, ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { taskLabel } from "@/lib/airflow/run";
import type { ComparedXcom, Diff } from "@/lib/diff/types";
import { historyHref, xcomHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { Answer } from "../ui/answer";
import { Button } from "../ui/button";
import { ChangeList, SideLine } from "./change-list";

export function ComparedItem({ status, before, after, opened }: ComparedXcom & { opened: boolean }) {
  const [open, setOpen] = useState(opened);
  const row = after ?? before;
  if (!row) return null;
  const pair = before && after && { before: before.id, after: after.id };
  return (
    <li className="rounded-lg border text-xs">
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 rounded-t-lg border-b bg-raised px-3">
        <Link prefetch={false} className="link font-mono wrap-anywhere" href={xcomHref(row)}>
          {taskLabel(row)} / {row.key}
        </Link>
        <span className="tag mr-auto">{status === "uncompared" ? "large, not compared yet" : status}</span>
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
        <Answer<Diff> url={withParams("/api/diff", pair)}>{(diff) => <ChangeList diff={diff} />}</Answer>
      ) : (
        <div className="flex flex-col gap-0.5 px-3 py-1.5">
          {before && <SideLine when="before" text={before.preview} />}
          {after && <SideLine when="after" text={after.preview} />}
        </div>
      )}
    </li>
  );
}
