"use client";

import { useEffect, useRef } from "react";
import type { FlowEdge } from "@/features/run/models";
import { foldedWords } from "@/features/run/words";
import { StateBadge } from "../ui/state-badge";
import { useShortcuts } from "../ui/use-shortcuts";
import type { TasksProps } from "./graph";
import { Pushed } from "./pushed";

const MAX_SOURCES = 4;

function sourceWords({ from, labels, ordered }: FlowEdge): string {
  if (labels.length === 0) return `after ${from}`;
  return `${labels.join(", ")} from ${from}${ordered ? "" : " (not upstream)"}`;
}

/** The graph as rows, each task after those upstream of it. */
export function TaskList({ tasks, edges, selected, onSelect }: TasksProps) {
  const list = useRef<HTMLUListElement>(null);
  const incoming = new Map<string, FlowEdge[]>(tasks.map(({ taskId }) => [taskId, []]));
  for (const edge of edges) incoming.get(edge.to)?.push(edge);

  const move = (step: number) => () => {
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    const focused = buttons.findIndex((button) => button.matches(":focus"));
    buttons[(focused < 0 ? tasks.findIndex((task) => task.taskId === selected) : focused) + step]?.focus();
  };
  useShortcuts({ j: move(1), k: move(-1) });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the selection
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <ul ref={list} aria-label="Tasks" className="@container min-h-64 flex-1 overflow-auto">
      {tasks.map((task) => {
        const sources = incoming.get(task.taskId)?.sort((a, b) => b.labels.length - a.labels.length) ?? [];
        return (
          <li key={task.taskId} className="border-b border-line/60">
            <button
              type="button"
              data-task={task.taskId}
              aria-current={task.taskId === selected || undefined}
              onClick={() => onSelect(task.taskId)}
              className="grid w-full grid-cols-1 gap-x-4 px-3 py-1.5 text-left text-xs leading-5 hover:bg-hover aria-[current]:bg-accent-soft @2xl:grid-cols-3"
            >
              <span className="flex flex-wrap content-start items-center gap-x-2">
                <span className="font-mono font-semibold wrap-anywhere">{task.taskId}</span>
                <StateBadge state={task.states[0]?.state ?? null} />
                <span className="text-muted">{foldedWords(task)}</span>
                {task.tryNumber > 1 && <span className="text-muted">try {task.tryNumber}</span>}
              </span>
              <span className="text-muted">
                {sources.slice(0, MAX_SOURCES).map((edge) => (
                  <span key={edge.from} className={`block truncate ${edge.ordered ? "" : "text-warn"}`}>
                    {sourceWords(edge)}
                  </span>
                ))}
                {sources.length > MAX_SOURCES && `and ${sources.length - MAX_SOURCES} more`}
              </span>
              <span>
                <Pushed task={task} lines={4} />
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
