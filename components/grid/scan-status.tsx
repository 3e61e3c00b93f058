"use client";

import type { XcomPage } from "@/features/grid/models";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";
import type { Scanning } from "./use-listing";

interface ScanStatusProps {
  page: XcomPage;
  scan: Scanning;
  onOpen(id: string): void;
}

export function ScanStatus({
  page: { unfinished, unsearched = [], unlisted = [] },
  scan: { stopped, error, toggle },
  onOpen,
}: ScanStatusProps) {
  return (
    <>
      {unfinished && (
        <div className="flex items-center gap-3 border-b bg-raised px-3 py-1">
          <progress
            aria-label="Runs searched"
            value={unfinished.progress}
            className="h-1.5 w-24 shrink-0 accent-accent"
          />
          <p role="status" className="text-muted">
            {stopped ? "Stopped" : "Searching"} at {Math.floor(unfinished.progress * 100)}% of the runs
            {unfinished.reached && (
              <>
                , around <Time iso={unfinished.reached} />
              </>
            )}
          </p>
          <Button onClick={toggle}>{stopped ? "Go on" : "Stop"}</Button>
        </div>
      )}
      {error && (
        <Notice tone="error" className="m-2">
          {error.message}
        </Notice>
      )}
      {unlisted.length > 0 && (
        <Notice tone="warning" className="m-2 max-h-24 shrink-0 overflow-auto">
          Airflow's API fails to list the XComs of these runs, which need <code>--database-url</code>:{" "}
          <code>{[...new Set(unlisted.map(({ dagId, runId }) => `${dagId} / ${runId}`))].join(", ")}</code>
        </Notice>
      )}
      {unsearched.length > 0 && (
        <Notice tone="warning" className="m-2 max-h-24 shrink-0 overflow-auto">
          Not searched, being too large or unreadable:
          {unsearched.map(({ id, dagId, taskId, key }) => (
            <button key={id} type="button" className="link ml-2 font-mono text-xs" onClick={() => onOpen(id)}>
              {dagId} / {taskId} / {key}
            </button>
          ))}
        </Notice>
      )}
    </>
  );
}
