"use client";

import dynamic from "next/dynamic";
import { type ReactNode, useCallback, useSyncExternalStore } from "react";
import type { ApiParams } from "@/features/api/registry";
import { hasFailure, watchIntervalMs } from "@/features/run/address";
import type { RunFlow } from "@/features/run/models";
import { SOURCE_WORDS } from "@/features/run/words";
import { urgency } from "@/lib/airflow/run";
import type { Problem } from "@/lib/problem";
import { plural } from "@/lib/text/format";
import { FailureView } from "../failure/failure-view";
import { Button } from "../ui/button";
import { Empty, Loading, Notice } from "../ui/notice";
import { Sentence } from "../ui/sentence";
import { useAddress } from "../ui/use-address";
import { useApi } from "../ui/use-api";
import { useShortcuts } from "../ui/use-shortcuts";
import { EDGE_KINDS, kindOf } from "./edge-style";
import { NoRun } from "./no-run";
import { RelatedRuns } from "./related-runs";
import { type RunContext, RunHeader } from "./run-header";
import { TaskFinder } from "./task-finder";
import { TaskList } from "./task-list";
import { LOG_PLACE, TaskPanel } from "./task-panel";

const Graph = dynamic(() => import("./graph").then((module) => module.Graph), {
  ssr: false,
  loading: () => (
    <div className="flex-1">
      <Loading>Drawing the graph…</Loading>
    </div>
  ),
});

/** On each side, those that most need a look first. */
const MAX_NEIGHBOURS = 100;
const MAX_DRAWN = { tasks: 1000, edges: 2500 };

const watchWidth = (changed: () => void) => {
  addEventListener("resize", changed);
  return () => removeEventListener("resize", changed);
};

function around({ tasks, edges }: RunFlow, taskId: string) {
  const urgencies = new Map(tasks.map((task) => [task.taskId, urgency(task.states[0]?.state ?? null)]));
  const nearest = (side: "from" | "to", other: "from" | "to") =>
    edges
      .filter((edge) => edge[side] === taskId)
      .sort((a, b) => (urgencies.get(a[other]) ?? 0) - (urgencies.get(b[other]) ?? 0));
  const sides = [nearest("to", "from"), nearest("from", "to")];
  const touching = sides.flatMap((side) => side.slice(0, MAX_NEIGHBOURS));
  const near = new Set([taskId, ...touching.flatMap(({ from, to }) => [from, to])]);
  return {
    tasks: tasks.filter((task) => near.has(task.taskId)),
    edges: touching,
    leftOut: sides.flat().length - touching.length,
  };
}

function Legend({ flow }: { flow: RunFlow }) {
  const kinds = new Set<string>(flow.edges.map(kindOf));
  return Object.entries(EDGE_KINDS).map(
    ([kind, { name, colour, dashes }]) =>
      kinds.has(kind) && (
        <span key={kind} className="flex items-center gap-1.5 text-ink">
          <svg width={24} height={4} aria-hidden="true" className={colour}>
            <path d="M0 2H24" stroke="currentColor" strokeWidth={1.5} strokeDasharray={dashes} />
          </svg>
          {name}
        </span>
      ),
  );
}

export function RunView({
  run,
  conf,
  ...context
}: RunContext & { run: ApiParams<"/api/run/graph">; conf: ReactNode }) {
  // The server's first answer leaves a large run uncounted. Once it is counted, only the full answer is kept fresh.
  const first = useApi(
    "/api/run/graph",
    { ...run, brief: 1 },
    { pollMs: (flow) => (flow?.uncounted ? null : watchIntervalMs(flow)) },
  );
  const full = useApi("/api/run/graph", first.data?.uncounted ? run : null, { pollMs: watchIntervalMs });
  const { data: flow, error } = full.data || full.error ? full : first;
  if (flow?.uncounted)
    return (
      <>
        <RunHeader run={flow} {...context} />
        {conf}
        <Loading>Counting the task instances of this large run…</Loading>
      </>
    );
  if (flow) return <LiveRun key={`${flow.dagId} ${flow.runId}`} {...{ flow, error, conf }} {...context} />;
  return error ? <NoRun title="This run cannot be shown" problem={error} /> : <Loading />;
}

function LiveRun({
  flow,
  error,
  conf,
  ...context
}: RunContext & { flow: RunFlow; error: Problem | null; conf: ReactNode }) {
  const [url, setUrl] = useAddress(["task", "map", "iteration", "try", "line", "near", "view"]);
  const select = useCallback(
    (task: string | null) => setUrl({ task, map: null, iteration: null, ...LOG_PLACE }, "push"),
    [setUrl],
  );
  const narrow = useSyncExternalStore(
    watchWidth,
    () => innerWidth < 768,
    () => false,
  );
  const selected = url.get("task")?.trim() || undefined;
  const task = flow.tasks.find(({ taskId }) => taskId === selected);
  const near = !!task && url.get("near") === "1";
  const { tasks, edges, leftOut } = near ? around(flow, task.taskId) : { ...flow, leftOut: 0 };
  const tooLarge = tasks.length > MAX_DRAWN.tasks || edges.length > MAX_DRAWN.edges;
  const listed = tooLarge || (url.get("view") ?? (narrow ? "list" : "graph")) === "list";
  const Tasks = listed ? TaskList : Graph;

  function close() {
    select(null);
    document.querySelector<HTMLElement>("[data-task][aria-current]")?.focus();
  }
  useShortcuts({ Escape: () => selected && close() });

  return (
    <>
      <RunHeader run={flow} {...context} />
      {conf}
      <RelatedRuns flow={flow} />
      {error && (
        <Notice tone="error" className="m-2">
          This page has stopped updating. {error.message}
        </Notice>
      )}
      {flow.tasksCut && (
        <Notice tone="warning" className="m-2">
          This run has too many tasks to read. Some are left out of the counts, or shown without a state.
        </Notice>
      )}
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col max-md:overflow-auto">
          {hasFailure(flow) && <FailureView flow={flow} />}
          <div className="flex flex-wrap items-center gap-1 border-b px-3 py-1.5">
            <Button aria-pressed={!listed} disabled={tooLarge} onClick={() => setUrl({ view: "graph" })}>
              Graph
            </Button>
            <Button aria-pressed={listed} onClick={() => setUrl({ view: "list" })}>
              List
            </Button>
            <TaskFinder tasks={flow.tasks} onSelect={select} />
            {task && (
              <Button aria-pressed={near} onClick={() => setUrl({ near: near ? null : 1 })}>
                Only its neighbours
              </Button>
            )}
            {leftOut > 0 && (
              <p className="px-2 text-muted">
                {plural(leftOut, "more neighbour")} not drawn. Failed ones come first.
              </p>
            )}
            {tooLarge && (
              <p className="px-2 text-muted">
                Too large to draw whole. Select a task to draw its neighbours.
              </p>
            )}
          </div>
          {tasks.length === 0 ? (
            <Empty title="This run has no tasks yet">
              They appear here once the scheduler has made them.
            </Empty>
          ) : (
            <Tasks tasks={tasks} edges={edges} selected={selected} onSelect={select} />
          )}
          <p className="flex flex-wrap gap-x-4 border-t px-3 py-1.5 text-xs text-muted">
            {!listed && <Legend flow={flow} />}
            <span>
              <Sentence text={`${SOURCE_WORDS[flow.source]} ${flow.codeUnseen ?? ""}`} />
            </span>
          </p>
        </div>
        {selected && (
          <TaskPanel
            key={selected}
            flow={flow}
            taskId={selected}
            task={task}
            onSelect={select}
            onClose={close}
          />
        )}
      </div>
    </>
  );
}
