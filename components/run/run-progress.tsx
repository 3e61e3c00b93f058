"use client";

import { Workflow } from "lucide-react";
import Link from "next/link";
import { useState, useTransition } from "react";
import { refusalOf } from "@/lib/action-refusal";
import { type RunAnswer, runHasEnded, taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { logHref, runHref } from "@/lib/links";
import { useTriggerActions } from "../trigger/actions-context";
import { PausedWords } from "../trigger/paused-words";
import { TriggerButton } from "../trigger/trigger-button";
import { useRun } from "../trigger/use-run";
import { Button, buttonClass } from "../ui/button";
import { Notice } from "../ui/notice";
import { StateBadge } from "../ui/state-badge";
import { RunAirflowLinks } from "./airflow-links";

const FIRST_TASKS = 16;
const NEEDS_A_LOOK = ["failed", "up_for_retry", "running"];

/** A run's tasks as their states change, each a link to its log. */
export function RunProgress({ run }: { run: RunRef }) {
  return <Progress key={JSON.stringify([run.dagId, run.runId])} {...run} />;
}

function Progress(ref: RunRef) {
  const { run, error } = useRun(ref);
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
  const { unpause } = useTriggerActions();
  const [problem, setProblem] = useState<string>();
  const [sending, send] = useTransition();
  async function unpauseDag() {
    const outcome = await unpause(run.dagId).catch(refusalOf);
    setProblem(outcome?.ok ? undefined : (outcome?.error.message ?? "XCom Browser did not answer."));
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
