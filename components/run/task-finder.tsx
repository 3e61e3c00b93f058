"use client";

import { useId, useState } from "react";
import { stateName } from "@/lib/airflow/run";
import { Combobox } from "../ui/combobox";
import { Highlighted } from "../ui/highlighted";
import { StateBadge } from "../ui/state-badge";
import { useShortcuts } from "../ui/use-shortcuts";
import type { TasksProps } from "./graph";

const MAX_CHOICES = 50;

export function TaskFinder({ tasks, onSelect }: Pick<TasksProps, "tasks" | "onSelect">) {
  const id = useId();
  const [typed, setTyped] = useState("");
  useShortcuts({ "/": () => document.getElementById(id)?.focus() });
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

  return (
    <div className="relative">
      <Combobox
        id={id}
        choices={choices}
        open={part !== ""}
        hint={choices.length === 0 && "No task matches."}
        aria-label="Find a task"
        placeholder="Find a task, or “failed”"
        value={typed}
        onText={setTyped}
        onBlur={() => setTyped("")}
        className="field w-48"
        listClassName="absolute z-10 mt-1 w-72 rounded-md border bg-page shadow-lg"
      />
    </div>
  );
}
