"use client";

import { SAMPLE_ROWS } from "@/features/storage/growth";
import type { StorageReport } from "@/lib/airflow/storage";
import { formatCount, plural } from "@/lib/text/format";
import { Button } from "../ui/button";
import { Empty, Loading, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { useSeesAllXcoms } from "../xcom/scope";
import { Breakdown } from "./breakdown";
import { Overview } from "./overview";
import { Remedies } from "./remedies";
import { useExactCount } from "./use-exact-count";

function accuracyOf({ estimated, counted }: StorageReport): string {
  const read = `${plural(counted.rows, "XCom")} in ${plural(counted.runs, "run")}`;
  return estimated
    ? `Estimated from a sample of ${read}. Rare DAGs and rare large values may be missing.`
    : `Exact: counted ${read}.`;
}

export function StoragePage() {
  const estimate = useApi("/api/storage", {});
  const finer = useApi("/api/storage", estimate.data?.estimated ? { sample: SAMPLE_ROWS.fine } : null);
  const seesAll = useSeesAllXcoms();
  const { state, error: failure, start, cancel } = useExactCount();
  const report = state && "report" in state ? state.report : (finer.data ?? estimate.data);
  const error = failure ?? (!report && estimate.error);
  if (estimate.error?.code === "needs_database")
    return (
      <Empty title="Storage" heading="h1">
        {estimate.error.message}
      </Empty>
    );
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-4 p-3 sm:p-6">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <h1 className="text-lg font-semibold">Storage</h1>
        <p role="status" className="mr-auto text-muted">
          {report && accuracyOf(report)}
          {report?.estimated && finer.isLoading && " Reading a larger sample…"}
        </p>
        {state && "progress" in state ? (
          <>
            <progress aria-label="Counting" value={state.progress} className="w-32 accent-accent" />
            <span className="text-muted tabular-nums">{formatCount(state.rows)} so far</span>
            <Button onClick={cancel}>Cancel</Button>
          </>
        ) : (
          <Button title="Reads the whole table, a slice at a time" onClick={start}>
            {report?.estimated === false ? "Count again" : "Count exactly"}
          </Button>
        )}
      </div>
      {error && <Notice tone="error">{error.message}</Notice>}
      {!report && estimate.isLoading && <Loading>Sampling the table…</Loading>}
      {report?.total.rows === 0 && (
        <Empty
          title={
            report.estimated
              ? "The sample holds no XComs"
              : seesAll
                ? "No XComs are stored"
                : "No XComs that you may read"
          }
        >
          {report.estimated
            ? "Count exactly to be sure."
            : seesAll && "They appear here once a task has pushed one."}
        </Empty>
      )}
      {report && report.total.rows > 0 && (
        <>
          <Overview report={report} />
          <Breakdown report={report} />
          <Remedies report={report} />
        </>
      )}
    </div>
  );
}
