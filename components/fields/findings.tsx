"use client";

import Link from "next/link";
import { useState } from "react";
import type { DriftFinding } from "@/features/fields/models";
import { diffHref, runHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { Button } from "../ui/button";
import { Sentence } from "../ui/sentence";

const SHOWN = 6;

export function FindingList({
  dagId,
  findings,
  onChart,
}: {
  dagId: string;
  findings: DriftFinding[];
  onChart?(column: string): void;
}) {
  const [showsAll, showAll] = useState(false);
  if (findings.length === 0) return null;
  return (
    <>
      <ul aria-label="Findings" className="divide-y rounded-lg border">
        {(showsAll ? findings : findings.slice(0, SHOWN)).map(
          ({ kind, column, runId, message, before, after, renamedTo }) => (
            <li key={runId + message} className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5">
              <span className="tag w-22 text-center">{renamedTo ? "renamed" : kind.replace("_", " ")}</span>
              <p className="min-w-48 flex-1 wrap-anywhere">
                <Sentence text={message} />
              </p>
              <span className="flex gap-3 text-xs">
                {onChart && (kind === "spike" || kind === "shift") && (
                  <button type="button" className="link" onClick={() => onChart(column)}>
                    Chart
                  </button>
                )}
                <Link
                  prefetch={false}
                  className="link"
                  href={
                    before && after
                      ? diffHref(before, after)
                      : withParams("/compare", { dag: dagId, run: runId })
                  }
                >
                  Diff
                </Link>
                <Link prefetch={false} className="link" href={runHref({ dagId, runId })}>
                  Run
                </Link>
              </span>
            </li>
          ),
        )}
      </ul>
      {!showsAll && findings.length > SHOWN && (
        <Button className="self-start" onClick={() => showAll(true)}>
          Show all {findings.length}
        </Button>
      )}
    </>
  );
}
