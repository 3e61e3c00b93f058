"use client";

import Link from "next/link";
import { useEffect } from "react";
import { failureMarkdown } from "@/features/failure/markdown";
import type { RunFlow } from "@/features/run/models";
import { stateName, taskLabel } from "@/lib/airflow/run";
import { runHref } from "@/lib/links";
import { CopyButton } from "../ui/copy-button";
import { Answer } from "../ui/notice";
import { Sentence } from "../ui/sentence";
import { useApi } from "../ui/use-api";
import { FailedTaskCard } from "./failed-task";

const SHOWN_FOLLOWERS = 5;

/** Why a run's tasks failed. It is asked for again when other tasks fail. */
export function FailureView({ flow }: { flow: RunFlow }) {
  const { dagId, runId } = flow;
  const { data, error, refetch } = useApi("/api/failure", { dag: dagId, run: runId });
  const failures = JSON.stringify([
    flow.state,
    flow.tasks.map(({ states, tryNumber }) => states[0]?.state === "failed" && [states[0].count, tryNumber]),
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the failures
  useEffect(() => void refetch({ cancelRefetch: false }), [failures]);
  return (
    <section aria-label="Why it failed" className="shrink-0 overflow-auto border-b md:max-h-[62%]">
      <Answer of={{ data, error }}>
        {(failure) => (
          <div className="flex flex-col gap-2 p-3 pt-2">
            <div className="flex flex-wrap items-center gap-x-3">
              <h2 className="text-sm font-medium">
                <Sentence text={failure.summary} />
              </h2>
              {failure.followers.length > 0 && (
                <p className="text-xs text-muted">
                  Downstream:{" "}
                  {failure.followers.slice(0, SHOWN_FOLLOWERS).map(({ taskId, state }) => (
                    <Link
                      key={taskId}
                      prefetch={false}
                      href={runHref({ dagId, runId, taskId })}
                      className="mr-2 inline-block leading-6 hover:underline"
                    >
                      <span className="font-mono">{taskId}</span> ({stateName(state)})
                    </Link>
                  ))}
                  {failure.followers.length > SHOWN_FOLLOWERS && "and more"}
                </p>
              )}
              <span className="ml-auto">
                <CopyButton label="Copy as Markdown" text={() => failureMarkdown(failure, location.origin)} />
              </span>
            </div>
            {failure.tasks.map((task) => (
              <FailedTaskCard key={taskLabel(task)} run={failure} task={task} />
            ))}
            {failure.leftOut.length > 0 && (
              <p className="text-xs text-muted">
                <Sentence text={failure.leftOut.join(" ")} />
              </p>
            )}
          </div>
        )}
      </Answer>
    </section>
  );
}
