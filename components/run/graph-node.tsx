import clsx from "clsx";
import { memo } from "react";
import { NODE, type Point } from "@/features/run/layout";
import { foldedWords } from "@/features/run/words";
import type { TaskSummary } from "@/lib/airflow/models";
import { StateBadge } from "../ui/state-badge";
import { Pushed } from "./pushed";

interface GraphNodeProps {
  task: TaskSummary;
  at?: Point;
  selected: boolean;
  onSelect(taskId: string): void;
}

export const GraphNode = memo(function GraphNode({ task, at, selected, onSelect }: GraphNodeProps) {
  const state = task.states[0]?.state ?? null;
  const folded = foldedWords(task);
  return (
    <button
      type="button"
      data-task={task.taskId}
      aria-current={selected || undefined}
      onClick={() => onSelect(task.taskId)}
      style={{ ...NODE, left: at?.x, top: at?.y }}
      className={clsx(
        "absolute flex flex-col rounded-md border bg-page px-2 py-1.5 text-left text-[11px] leading-4 *:w-full hover:border-muted",
        "aria-[current]:border-accent aria-[current]:bg-accent-soft",
        state === "failed" && "border-bad",
        folded && "shadow-[3px_3px_0_var(--color-line)]",
      )}
    >
      <span className="mb-1 flex items-center gap-1.5">
        <span title={task.taskId} className="flex-1 truncate font-mono text-xs font-semibold">
          {task.taskId}
        </span>
        {task.tryNumber > 1 && <span className="shrink-0 text-muted">try {task.tryNumber}</span>}
        <StateBadge state={state} iconOnly={state === "success" || state === null} />
      </span>
      {folded && (
        <span title={folded} className="truncate text-muted">
          {folded}
        </span>
      )}
      <Pushed task={task} lines={folded ? 2 : 3} />
    </button>
  );
});
