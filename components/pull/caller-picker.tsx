"use client";

import { useRouter } from "next/navigation";
import { withParams } from "@/lib/url";

/** Keeps the call in `query`, and tests it from another task. */
export function CallerPicker({ caller, tasks, query }: { caller: string; tasks: string[]; query: string }) {
  const router = useRouter();
  return (
    <label className="flex items-center gap-1.5 text-muted">
      Called from
      <select
        key={caller}
        defaultValue={caller}
        className="field max-w-56 font-mono text-ink"
        onChange={({ target }) =>
          router.push(withParams("/pull", { task: target.value, map: null, iteration: null }, query))
        }
      >
        {tasks.map((taskId) => (
          <option key={taskId}>{taskId}</option>
        ))}
      </select>
    </label>
  );
}
