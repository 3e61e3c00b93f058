import Link from "next/link";
import type { Caller } from "@/features/pull/answer";
import { taskLabel } from "@/lib/airflow/run";
import { runHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { TaskAirflowLinks } from "../run/airflow-links";
import { StateBadge } from "../ui/state-badge";
import { CallerPicker } from "./caller-picker";

export function PullHeader({ caller, tasks }: { caller: Caller; tasks: string[] }) {
  const { dagId, runId } = caller;
  const crumbs = [
    [dagId, withParams("/runs", { dag: dagId })],
    [runId, runHref({ dagId, runId })],
    [taskLabel(caller), runHref(caller)],
  ] as const;
  return (
    <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 border-b px-3 py-1.5 text-xs">
      <h1 className="mr-2 text-[13px] font-semibold">Pull tester</h1>
      {crumbs.map(([name, href], at) => (
        <span key={href} className="font-mono leading-6 text-muted wrap-anywhere">
          {at > 0 && "/ "}
          <Link prefetch={false} href={href} className="hover:text-ink hover:underline">
            {name}
          </Link>
        </span>
      ))}
      <StateBadge state={caller.state} />
      <span className="flex flex-wrap gap-x-2 md:ml-auto">
        <CallerPicker caller={caller.taskId} tasks={tasks} />
        <TaskAirflowLinks task={caller} />
      </span>
    </div>
  );
}
