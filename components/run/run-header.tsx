import Link from "next/link";
import { durationWords } from "@/features/run/words";
import type { AirflowSite } from "@/lib/airflow/links";
import type { Run } from "@/lib/airflow/models";
import { dagHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { TriggerButton } from "../trigger/trigger-button";
import { buttonClass } from "../ui/button";
import { StateBadge } from "../ui/state-badge";
import { Time } from "../ui/time";
import { RunAirflowLinks } from "./airflow-links";

export interface RunContext {
  site: AirflowSite | null;
  canTrigger: boolean;
}

export function RunHeader({ run, site, canTrigger }: RunContext & { run: Run }) {
  const { dagId, runId } = run;
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b px-3 py-1.5">
      <div className="flex flex-wrap gap-x-2 font-mono text-xs wrap-anywhere">
        <Link prefetch={false} href={dagHref(dagId)} className="text-muted hover:text-ink hover:underline">
          {dagId}
        </Link>
        /<h1 className="font-semibold">{runId}</h1>
      </div>
      <p role="status" className="flex">
        <StateBadge state={run.state} />
      </p>
      <p className="flex gap-3 text-xs text-muted">
        {run.startDate && <Time iso={run.startDate} withZone />}
        {durationWords(run.startDate, run.endDate)}
      </p>
      <div className="flex flex-wrap gap-1 md:ml-auto">
        {Object.entries({ XComs: "/", Compare: "/compare" }).map(([name, path]) => (
          <Link
            key={name}
            prefetch={false}
            href={withParams(path, { dag: dagId, run: runId })}
            className={buttonClass()}
          >
            {name}
          </Link>
        ))}
        {canTrigger && <TriggerButton dagId={dagId} againRunId={runId} />}
        {site && <RunAirflowLinks site={site} run={run} />}
      </div>
    </div>
  );
}
