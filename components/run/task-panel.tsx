"use client";

import { CircleHelp } from "lucide-react";
import Link from "next/link";
import { useEffect } from "react";
import type { RunFlow } from "@/features/run/models";
import { durationWords } from "@/features/run/words";
import type { TaskSummary } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import { pullHref } from "@/lib/links";
import { LazyLogView } from "../logs/lazy-log-view";
import { buttonClass } from "../ui/button";
import { Loading, Notice } from "../ui/notice";
import { ClosePanelButton, SidePanel } from "../ui/side-panel";
import { StateBadge } from "../ui/state-badge";
import { Tabs } from "../ui/tabs";
import { Time } from "../ui/time";
import { useAddress } from "../ui/use-address";
import { useApi } from "../ui/use-api";
import { useKept } from "../ui/use-kept";
import { TaskAirflowLinks } from "./airflow-links";
import { InstancePicker } from "./instance-picker";
import { TaskValues } from "./task-values";

const TABS = [
  { id: "values", label: "Values" },
  { id: "log", label: "Log" },
] as const;

/** Clears the parameters that point into one instance's log. */
export const LOG_PLACE = { try: null, line: null };

interface TaskPanelProps {
  flow: RunFlow;
  taskId: string;
  /** Absent when the address names a task that the run does not have. */
  task?: TaskSummary;
  onSelect(taskId: string): void;
  onClose(): void;
}

export function TaskPanel({ flow, taskId, task, onSelect, onClose }: TaskPanelProps) {
  const [url, setUrl] = useAddress(["map", "iteration", "tab", "try", "line"]);
  const { dagId, runId } = flow;
  const query = {
    dag: dagId,
    run: runId,
    task: taskId,
    map: url.get("map"),
    iteration: url.get("iteration"),
  };
  const { data, error, isLoading: loading, refetch } = useApi("/api/run/task", query);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the run
  useEffect(() => void refetch({ cancelRefetch: false }), [flow]);
  // Kept while another index loads, so that the picker holds its place and the focus.
  const detail = useKept(data);
  const instance = detail?.instance && { dagId, runId, ...detail.instance };
  const tab = TABS.find(({ id }) => id === url.get("tab")) ?? TABS[0];

  return (
    <SidePanel aria-label="Task details" aria-busy={loading} className="md:w-[max(26rem,42%)]">
      <div className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
        <h2 className="truncate font-mono font-semibold">{instance ? taskLabel(instance) : taskId}</h2>
        {instance?.mapName && <span className="tag truncate">{instance.mapName}</span>}
        {instance && <StateBadge state={instance.state} />}
        <ClosePanelButton className="ml-auto" onClick={onClose} />
      </div>
      {instance && (
        <div className="flex flex-wrap items-center gap-x-3 px-3 text-xs text-muted">
          <span className="font-mono">{task?.operator}</span>
          {instance.startDate && <Time iso={instance.startDate} withZone />}
          <span>{durationWords(instance.startDate, instance.endDate)}</span>
          {instance.tryNumber > 1 && <span>try {instance.tryNumber}</span>}
          <span className="flex flex-wrap md:ml-auto">
            <Link prefetch={false} href={pullHref(instance)} className={buttonClass("quiet")}>
              <CircleHelp size={13} /> Test a pull
            </Link>
            <TaskAirflowLinks task={instance} />
          </span>
        </div>
      )}
      {task && detail && (
        <InstancePicker
          task={task}
          detail={detail}
          onPick={(changes) => setUrl({ ...changes, ...LOG_PLACE }, "push")}
        />
      )}
      {error && (
        <Notice tone="error" className="m-3">
          {error.message}
        </Notice>
      )}
      {!detail && !error && <Loading />}
      {detail && !instance && (
        <Notice className="m-3">
          {task ? "This run has no such instance of the task." : "This run has no task of that name."}
        </Notice>
      )}
      {detail && instance && !error && (
        <>
          <div className="border-b px-1">
            <Tabs label="Details" tabs={TABS} selected={tab.id} onSelect={(id) => setUrl({ tab: id })} />
          </div>
          <div role="tabpanel" aria-label={tab.label} className="flex min-h-0 flex-1 flex-col">
            {tab.id === "values" && <TaskValues task={instance} detail={detail} onSelect={onSelect} />}
            {tab.id === "log" && <LazyLogView task={instance} attemptId={instance.attemptId} />}
          </div>
        </>
      )}
    </SidePanel>
  );
}
