import { TriangleAlert } from "lucide-react";
import { gapWords } from "@/features/run/words";
import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { TaskSummary } from "@/lib/airflow/models";
import { formatCount } from "@/lib/text/format";

/** What a task pushed, and where a mapped one did not, in at most `lines` lines. */
export function Pushed({ task, lines }: { task: TaskSummary; lines: number }) {
  const keys = task.keys.slice(0, Math.max(1, lines - Number(!!task.gaps)));
  const others = task.keyCount - keys.length;
  return (
    <>
      {keys.length === 0 && <span className="block text-muted">no XComs</span>}
      {keys.map(({ key, count, preview }, at) => (
        <span key={key} className="flex gap-1.5 font-mono">
          <span
            className={`max-w-[70%] shrink-0 truncate ${isInternalKey(key) ? "text-muted" : "text-accent"}`}
          >
            {key}
          </span>
          <span className="truncate">{preview ?? (task.instances > 1 && `× ${formatCount(count)}`)}</span>
          {others > 0 && at === keys.length - 1 && (
            <span className="ml-auto shrink-0 font-sans text-muted">+{formatCount(others)} more</span>
          )}
        </span>
      ))}
      {task.gaps && (
        <span
          className="flex items-center gap-1 text-warn"
          title={`${task.gaps.key}: ${gapWords(task.gaps)}`}
        >
          <TriangleAlert size={11} className="shrink-0" />{" "}
          <span className="truncate">{gapWords(task.gaps)}</span>
        </span>
      )}
    </>
  );
}
