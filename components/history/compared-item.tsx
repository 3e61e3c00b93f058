"use client";

import { ChevronDown, ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import type { DriftFinding } from "@/features/fields/models";
import type { ComparedXcom } from "@/features/history/models";
import { taskLabel } from "@/lib/airflow/run";
import { historyHref, xcomHref } from "@/lib/links";
import { pointerSteps } from "@/lib/values/path";
import { pythonLiteral } from "@/lib/values/python";
import { Button } from "../ui/button";
import { Answer, Notice } from "../ui/notice";
import { Sentence } from "../ui/sentence";
import { useApi } from "../ui/use-api";
import { ChangeList, SideLine } from "../xcom/change-list";

interface ComparedItemProps extends ComparedXcom {
  opened: boolean;
  findings: DriftFinding[];
  /** JSON Pointers to the fields that differ in every run. */
  routinePaths: string[];
}

/** As a change's path spells it. */
const accessorOf = (pointer: string) =>
  pointerSteps(pointer)
    .map((step) => `[${pythonLiteral(step)}]`)
    .join("");

export function ComparedItem({ status, before, after, opened, findings, routinePaths }: ComparedItemProps) {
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
      {findings.map(({ message }) => (
        <Notice key={message} tone="warning" className="m-2">
          <Sentence text={message} />
        </Notice>
      ))}
      {pair && open ? (
        <Answer of={diff}>
          {(diff) => <ChangeList diff={diff} routine={routinePaths.map(accessorOf)} />}
        </Answer>
      ) : (
        <div className="flex flex-col gap-0.5 px-3 py-1.5">
          {before && <SideLine when="before" text={before.preview} />}
          {after && <SideLine when="after" text={after.preview} />}
        </div>
      )}
    </li>
  );
}
