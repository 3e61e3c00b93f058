"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef, useState, useTransition } from "react";
import { watchIntervalMs } from "@/features/run/address";
import type { RunAnswer } from "@/features/run/models";
import { runHasEnded, taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { logHref, runHref } from "@/lib/links";
import { PausedWords } from "../trigger/paused-words";
import { TriggerButton } from "../trigger/trigger-button";
import { useActions } from "../ui/actions";
import { Button, buttonClass } from "../ui/button";
import { Notice } from "../ui/notice";
import { StateBadge } from "../ui/state-badge";
import { useApi } from "../ui/use-api";
import { RunAirflowLinks } from "./airflow-links";

const FIRST_TASKS = 16;
/** A run that ended this recently may have done so after the rows were read. */
const JUST_ENDED_MS = 30_000;
const NEEDS_A_LOOK = ["failed", "up_for_retry", "running"];

/** A run's tasks as their states change, each a link to its log. The grid's rows are read again with each change. */
export function RunProgress({ dagId, runId }: RunRef) {
  const { data: run, error } = useApi("/api/run", { dag: dagId, run: runId }, { pollMs: watchIntervalMs });
  const client = useQueryClient();
  const seen = useRef(false);
  useEffect(() => {
    const settled = run?.endDate && Date.now() - Date.parse(run.endDate) > JUST_ENDED_MS;
    if (run && (seen.current || !settled))
      void client.invalidateQueries({
        predicate: ({ queryKey }) => /^\/api\/xcoms\b/.test(String(queryKey[0])),
      });
    seen.current = !!run;
  }, [run, client]);
  return (
    <section
      aria-label="Run progress"
      className="flex min-h-10.25 shrink-0 flex-col justify-center gap-1.5 border-b bg-raised px-3 py-1.5"
    >
      {!run && !error && <p className="text-muted">Reading the run…</p>}
      {error && <Notice tone={error.code === "no_such_run" ? "info" : "error"}>{error.message}</Notice>}
      {run && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <p role="status" className="flex items-center gap-1.5 font-medium">
            Run <StateBadge state={run.state} />
          </p>
          <Tasks run={run} />
          <div className="flex flex-wrap gap-1">
            <Link prefetch={false} href={runHref(run)} className={buttonClass()}>
              <Workflow size={13} /> Run page
            </Link>
            {run.site && <RunAirflowLinks site={run.site} run={run} />}
            {run.canTrigger && <TriggerButton dagId={run.dagId} againRunId={run.runId} />}
          </div>
        </div>
      )}
      {run?.dagIsPaused && !runHasEnded(run) && <Paused run={run} />}
    </section>
  );
}

function Tasks({ run }: { run: RunAnswer }) {
  const [all, setAll] = useState(false);
  const urgent = run.tasks.filter(({ state }) => NEEDS_A_LOOK.includes(state ?? ""));
  const first = new Set([...new Set([...urgent, ...run.tasks])].slice(0, FIRST_TASKS));
  const shown = all ? run.tasks : run.tasks.filter((task) => first.has(task));
  return (
    <ul
      aria-label="Tasks"
      className="flex max-h-32 min-w-56 flex-1 flex-wrap items-center gap-1 overflow-auto"
    >
      {shown.map((task) => (
        <li key={task.attemptId ?? taskLabel(task)}>
          <Link
            prefetch={false}
            href={logHref({ ...run, ...task }, { attempt: task.iteration === null ? null : task.attemptId })}
            title="Open its log"
            className="flex min-h-6 items-center gap-1.5 rounded-md border bg-page px-1.5 font-mono text-xs wrap-anywhere hover:bg-hover"
          >
            {taskLabel(task)}{" "}
            <StateBadge state={task.state} iconOnly={task.state === "success" || task.state === null} />
            {task.tryNumber > 1 && <span className="font-sans text-muted">try {task.tryNumber}</span>}
          </Link>
        </li>
      ))}
      {shown.length < run.tasks.length && (
        <li>
          <Button variant="quiet" onClick={() => setAll(true)}>
            {run.tasks.length - shown.length}
            {run.tasksCut && "+"} more
          </Button>
        </li>
      )}
      {all && run.tasksCut && <li className="text-muted">Only the first {run.tasks.length} are listed.</li>}
    </ul>
  );
}

function Paused({ run }: { run: RunAnswer }) {
  const act = useActions({ code: "unreachable", message: "XCom Browser did not answer." });
  const [problem, setProblem] = useState<string>();
  const [sending, send] = useTransition();
  async function unpauseDag() {
    const outcome = await act("unpause", { dagId: run.dagId });
    setProblem(outcome.ok ? undefined : outcome.error.message);
  }
  return (
    <Notice tone="warning">
      <PausedWords dagId={run.dagId} />{" "}
      {run.canTrigger && (
        <Button disabled={sending} onClick={() => send(unpauseDag)}>
          Unpause
        </Button>
      )}
      {problem && <p role="alert">{problem}</p>}
    </Notice>
  );
}
