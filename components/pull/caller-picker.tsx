"use client";

import { parseAsString, useQueryStates } from "nuqs";

/** Keeps the call, and tests it from another task. */
export function CallerPicker({ caller, tasks }: { caller: string; tasks: string[] }) {
  const [, choose] = useQueryStates(
    { task: parseAsString, map: parseAsString, iteration: parseAsString },
    { shallow: false, history: "push" },
  );
  return (
    <label className="flex items-center gap-1.5 text-muted">
      Called from
      <select
        key={caller}
        defaultValue={caller}
        className="field max-w-56 font-mono text-ink"
        onChange={({ target }) => choose({ task: target.value, map: null, iteration: null })}
      >
        {tasks.map((taskId) => (
          <option key={taskId}>{taskId}</option>
        ))}
      </select>
    </label>
  );
}
