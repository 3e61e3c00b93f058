"use client";

import Link from "next/link";
import { useEffect } from "react";
import type { RunFlow } from "@/features/run/models";
import type { RunAddress } from "@/lib/links";
import { runHref } from "@/lib/links";
import { Sentence } from "../ui/sentence";
import { StateBadge } from "../ui/state-badge";
import { useApi } from "../ui/use-api";

function RunLink({ run }: { run: RunAddress }) {
  return (
    <Link prefetch={false} href={runHref(run)} className="link font-mono">
      {run.dagId} / {run.runId}
    </Link>
  );
}

/** What started this run, and what it started. */
export function RelatedRuns({ flow }: { flow: RunFlow }) {
  const { data, refetch } = useApi("/api/run/related", { dag: flow.dagId, run: flow.runId });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the run's state
  useEffect(() => void refetch({ cancelRefetch: false }), [flow.state]);
  const { origins = [], triggered = [], originsUnseen } = data ?? {};
  if (origins.length + triggered.length === 0 && !originsUnseen) return null;
  return (
    <ul
      aria-label="Related runs"
      className="max-h-32 shrink-0 overflow-auto border-b px-3 py-1 text-xs leading-6 wrap-anywhere"
    >
      {origins.map(({ kind, dagId, runId, taskId, uri, timestamp, extra }) => (
        <li key={[dagId, runId, taskId, uri, timestamp].join()}>
          <span className="text-muted">{kind === "run" ? "Triggered by" : "Started by an event of"}</span>{" "}
          <span className="font-mono">{uri ?? taskId}</span>{" "}
          {dagId && runId && (
            <>
              <span className="text-muted">{uri ? "from" : "in"}</span>{" "}
              <RunLink run={{ dagId, runId, taskId }} />
            </>
          )}{" "}
          {extra && extra !== "{}" && <code className="rounded bg-raised px-1">{extra}</code>}
        </li>
      ))}
      {originsUnseen && (
        <li className="text-muted">
          <Sentence text={originsUnseen} />
        </li>
      )}
      {triggered.map(({ dagId, runId, state, byTaskId }) => (
        <li key={`${dagId} ${runId}`} className="flex flex-wrap items-center gap-x-1.5">
          <span className="font-mono">{byTaskId}</span> <span className="text-muted">triggered</span>{" "}
          <RunLink run={{ dagId, runId }} /> <StateBadge state={state} />
        </li>
      ))}
    </ul>
  );
}
