"use client";

import { useRef, useState } from "react";
import { stateName } from "@/lib/airflow/run";
import { Highlighted, useCombobox } from "../ui/combobox";
import { StateBadge } from "../ui/state-badge";
import { useShortcuts } from "../ui/use-shortcuts";
import type { TasksProps } from "./graph";

const MAX_CHOICES = 50;

export function TaskFinder({ tasks, onSelect }: Pick<TasksProps, "tasks" | "onSelect">) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  useShortcuts({ "/": () => input.current?.focus() });
  const part = typed.trim().toLowerCase();
  const choices = tasks
    .filter(
      ({ taskId, states }) =>
        taskId.toLowerCase().includes(part) || states.some(({ state }) => stateName(state) === part),
    )
    .slice(0, MAX_CHOICES)
    .map(({ taskId, states }) => ({
      id: taskId,
      label: (
        <>
          <StateBadge state={states[0]?.state ?? null} iconOnly /> <Highlighted text={taskId} part={part} />
        </>
      ),
      choose() {
        setTyped("");
        onSelect(taskId);
      },
    }));
  const { inputProps, list } = useCombobox(choices, part !== "");
  return (
    <div className="relative">
      <input
        {...inputProps}
        ref={input}
        aria-label="Find a task"
        placeholder="Find a task, or “failed”"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => setTyped("")}
        className="field w-48"
      />
      {part && (
        <div className="absolute z-10 mt-1 w-72 rounded-md border bg-page shadow-lg">
          {list || <p className="p-2 text-muted">No task matches.</p>}
        </div>
      )}
    </div>
  );
}
