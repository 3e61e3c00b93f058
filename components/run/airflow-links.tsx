"use client";

import { ExternalLink } from "lucide-react";
import { type AirflowSite, dagLink, runLink } from "@/lib/airflow/links";
import type { RunRef, TaskRef } from "@/lib/airflow/xcom";
import { logParams } from "@/lib/links";
import { buttonClass } from "../ui/button";
import { useApi } from "../ui/use-api";

/** Links to Airflow's own interface, by the name of what each opens. */
export function AirflowLinks({ links }: { links: Record<string, string> }) {
  return Object.entries(links).map(([name, href]) => (
    <a
      key={name}
      href={href}
      target="_blank"
      rel="noreferrer"
      aria-label={`${name} in Airflow`}
      title={`${name} in Airflow`}
      className={buttonClass("quiet")}
    >
      <ExternalLink size={13} /> {name}
    </a>
  ));
}

export function RunAirflowLinks({ site, run }: { site: AirflowSite; run: RunRef }) {
  return <AirflowLinks links={{ DAG: dagLink(site, run.dagId), Run: runLink(site, run) }} />;
}

export function TaskAirflowLinks({ task }: { task: TaskRef & { attemptId: string | null } }) {
  const { data } = useApi("/api/run/links", { ...logParams(task), attempt: task.attemptId });
  return <AirflowLinks links={data ?? {}} />;
}
