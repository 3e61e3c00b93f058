import Link from "next/link";
import { LogView } from "@/components/logs/log-view";
import { Empty } from "@/components/ui/notice";
import { askEarly } from "@/features/api/server";
import { taskLabel } from "@/lib/airflow/run";
import { attempt } from "@/lib/errors";
import { logParams, runGridHref } from "@/lib/links";
import { attemptInput, parseQuery, taskRefOf } from "@/lib/operations/input";
import type { PageSearchParams } from "@/lib/url";
import { toSearchParams, withParams } from "@/lib/url";

export const metadata = { title: "Log" };

export default async function LogPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  // The viewer reads the other parameters, and reports their faults beside its controls.
  const params = toSearchParams(await searchParams);
  const query = await attempt(() => parseQuery(attemptInput, params));
  if (!query.ok) {
    return (
      <Empty title="This address names no task" heading="h1">
        <p>{query.error.message}</p>
        <Link href="/" className="link">
          Open a log from a row of the grid
        </Link>
      </Empty>
    );
  }
  const task = taskRefOf(query.value);
  if (!["try", "line", "level"].some((name) => params.has(name)))
    askEarly("/api/logs", { ...logParams(task), attempt: query.value.attempt });
  const crumb = "text-muted hover:text-ink hover:underline";
  return (
    <>
      <div className="flex shrink-0 flex-wrap gap-x-2 border-b px-3 py-2 font-mono text-xs wrap-anywhere">
        <Link prefetch={false} href={withParams("/", { dag: task.dagId })} className={crumb}>
          {task.dagId}
        </Link>
        /
        <Link prefetch={false} href={runGridHref(task)} className={crumb}>
          {task.runId}
        </Link>
        /<h1 className="font-semibold">{taskLabel({ ...task, iteration: null })}</h1>
      </div>
      <LogView task={task} attemptId={query.value.attempt} />
    </>
  );
}
