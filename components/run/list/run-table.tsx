"use client";

import Link from "next/link";
import { buttonClass } from "@/components/ui/button";
import { Empty, Notice } from "@/components/ui/notice";
import { StateBadge } from "@/components/ui/state-badge";
import { Time } from "@/components/ui/time";
import { useApi } from "@/components/ui/use-api";
import { MAX_COUNTED_XCOMS, RUN_LIST_PARAMS } from "@/features/run/address";
import type { RunList } from "@/features/run/models";
import { durationWords } from "@/features/run/words";
import type { AirflowSite } from "@/lib/airflow/links";
import { dagHref, runGridHref, runHref } from "@/lib/links";
import type { PageSearchParams } from "@/lib/url";
import { pickParams, toSearchParams, withParams } from "@/lib/url";
import { RunAirflowLinks } from "../airflow-links";

interface RunTableProps {
  /** The page's address. */
  address: PageSearchParams;
  site: AirflowSite | null;
}

const WATCH_MS = 3000;

const HEADINGS = ["State", "DAG", "Run", "Type", "Started", "Took", "XComs"];

export function RunTable({ address, site }: RunTableProps) {
  const runs = useApi("/api/runs", pickParams(address, RUN_LIST_PARAMS), { pollMs: () => WATCH_MS });
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      {runs.error && (
        <Notice tone="error" className="m-3">
          {runs.error.message}
        </Notice>
      )}
      {runs.data && <Runs {...runs.data} site={site} params={toSearchParams(address)} />}
    </div>
  );
}

function Runs({ rows, next, site, params }: RunList & { site: AirflowSite | null; params: URLSearchParams }) {
  if (rows.length === 0) {
    return params.size === 0 ? (
      <Empty title="No DAG has run yet">Trigger one, and its run appears here.</Empty>
    ) : (
      <Empty title="No run matches">
        <Link href="/runs" className="link">
          Show all runs
        </Link>
      </Empty>
    );
  }
  const page = (label: string, cursor: string | null) => (
    <Link prefetch={false} href={withParams("/runs", { cursor }, params)} className={buttonClass()}>
      {label}
    </Link>
  );
  return (
    <>
      <div key={params.toString()} className="flex-1 overflow-auto">
        <table aria-label="Runs" className="data-table">
          <thead>
            <tr>
              {[...HEADINGS, ...(site ? ["In Airflow"] : [])].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((run) => (
              <tr key={`${run.dagId} ${run.runId}`}>
                <td className="*:align-middle">
                  <StateBadge state={run.state} />
                </td>
                <td title={run.dagId} className="max-w-28 font-mono md:max-w-64 xl:w-1/4 xl:max-w-0">
                  <Link
                    prefetch={false}
                    href={dagHref(run.dagId)}
                    className="hover:text-accent hover:underline"
                  >
                    {run.dagId}
                  </Link>
                </td>
                <td title={run.runId} className="max-w-96 font-mono xl:w-2/5 xl:max-w-0">
                  <Link prefetch={false} href={runHref(run)} className="link">
                    {run.runId}
                  </Link>
                </td>
                <td className="text-muted">{run.runType.replaceAll("_", " ")}</td>
                <td>{run.startDate && <Time iso={run.startDate} />}</td>
                <td className="tabular-nums">{durationWords(run.startDate, run.endDate)}</td>
                <td className="tabular-nums">
                  {run.xcoms === 0 ? (
                    <span className="text-muted">none</span>
                  ) : (
                    <Link prefetch={false} href={runGridHref(run)} className="link">
                      {(run.xcoms ?? 0) > MAX_COUNTED_XCOMS ? `${MAX_COUNTED_XCOMS}+` : (run.xcoms ?? "open")}
                    </Link>
                  )}
                </td>
                {site && (
                  <td>
                    <RunAirflowLinks site={site} run={run} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(next !== null || params.has("cursor")) && (
        <nav aria-label="Pages of runs" className="flex justify-end gap-1 border-t px-3 py-1.5">
          {params.has("cursor") && page("Newest", null)}
          {next !== null && page("Older", next)}
        </nav>
      )}
    </>
  );
}
