"use client";

import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { COMPARE_PARAMS } from "@/features/history/address";
import type { ComparedXcom, RunComparison } from "@/features/history/models";
import type { Run } from "@/lib/airflow/models";
import { runGridHref } from "@/lib/links";
import { compare } from "@/lib/text/compare";
import { plural } from "@/lib/text/format";
import { pickParams } from "@/lib/url";
import { Button } from "../ui/button";
import { Answer, Empty } from "../ui/notice";
import { StateBadge } from "../ui/state-badge";
import { Time } from "../ui/time";
import { useAddress } from "../ui/use-address";
import { useApi, useReload } from "../ui/use-api";
import { countsInWords } from "../xcom/change-list";
import type { NameInputSpec } from "../xcom/name-input";
import { AddressForm } from "./address-form";
import { ComparedItem } from "./compared-item";

const STEP = 100;
/** Up to this many differences start opened. Each costs a request. */
const OPENED = 8;

const INPUTS: NameInputSpec[] = [
  { name: "dag", label: "DAG", required: true, suggests: { field: "dag", under: [] } },
  { name: "run", label: "Run", placeholder: "newest", suggests: { field: "run", under: ["dag"] } },
  {
    name: "base",
    label: "Against",
    placeholder: "previous successful",
    suggests: { field: "run", under: ["dag"] },
  },
  { name: "task", label: "Task", placeholder: "all", suggests: { field: "task", under: ["dag"] } },
  { name: "map", label: "Map indexes", placeholder: "all" },
];

function RunCard({ title, dagId, run }: { title: string; dagId: string; run: Run }) {
  return (
    <section aria-label={title} className="rounded-lg border p-3 text-xs leading-5 wrap-anywhere">
      <h2 className="font-medium">{title}</h2>
      <Link prefetch={false} className="link font-mono" href={runGridHref({ dagId, runId: run.runId })}>
        {run.runId}
      </Link>
      <p className="flex gap-2 text-muted">
        <StateBadge state={run.state} /> <Time iso={run.runAfter} withZone />
      </p>
    </section>
  );
}

function Comparison({ dagId, run, base, previousSuccess, differences, unchanged }: RunComparison) {
  const [shown, setShown] = useState(STEP);
  const [, setUrl] = useAddress(["run", "base"]);
  const { data: usual } = useApi(
    "/api/compare/usual",
    base && differences.length > 0 ? { dag: dagId, run: run.runId, base: base.runId } : null,
  );
  const [showsRoutine, showRoutine] = useState(false);
  if (!base) {
    return (
      <Empty title="No earlier run succeeded">
        Nothing before {run.runId} ended in success. Name a run under Against.
      </Empty>
    );
  }
  const counts = { changed: 0, added: 0, removed: 0, uncompared: 0, unchanged };
  for (const { status } of differences) counts[status]++;
  const ofItem = <T extends { taskId: string | null; key: string }>(
    { before, after }: ComparedXcom,
    list: T[] = [],
  ) =>
    list.filter(({ taskId, key }) => taskId === (after ?? before)?.taskId && key === (after ?? before)?.key);
  const items = differences
    .map((item) => ({
      item,
      findings: ofItem(item, usual?.unusual),
      routine: ofItem(item, usual?.routine)[0],
    }))
    .map((one) => ({
      ...one,
      isRoutine: one.item.status === "changed" && one.findings.length === 0 && !!one.routine?.isAll,
    }))
    .sort(
      (a, b) =>
        compare(a.isRoutine, b.isRoutine) || compare(a.findings.length === 0, b.findings.length === 0),
    );
  const listed = items.filter(({ isRoutine }) => showsRoutine || !isRoutine);
  const against = (runId: string, baseId: string | null) => setUrl({ run: runId, base: baseId }, "push");
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-3 p-3 sm:p-6">
      <div className="grid gap-3 sm:grid-cols-2">
        <RunCard
          title={base.runId === previousSuccess?.runId ? "Before: the previous successful run" : "Before"}
          dagId={dagId}
          run={base}
        />
        <RunCard title="After" dagId={dagId} run={run} />
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        <p role="status" className="mr-auto">
          {countsInWords(counts) || "Neither run has an XCom here"}.
        </p>
        {previousSuccess && previousSuccess.runId !== base.runId && (
          <Button onClick={() => against(run.runId, null)}>Previous successful run</Button>
        )}
        <Button onClick={() => against(base.runId, run.runId)}>Swap</Button>
      </div>
      <ul aria-label="XComs that differ" className="flex flex-col gap-2">
        {listed.slice(0, shown).map(({ item, findings, routine, isRoutine }, at) => (
          <ComparedItem
            key={(item.after ?? item.before)?.id}
            {...item}
            findings={findings}
            routinePaths={isRoutine ? [] : (routine?.paths ?? [])}
            opened={at < OPENED}
          />
        ))}
      </ul>
      {listed.length < items.length && (
        <Button className="self-start" onClick={() => showRoutine(true)}>
          <ChevronRight size={14} /> {plural(items.length - listed.length, "XCom")} that differ in every run
        </Button>
      )}
      {listed.length > shown && (
        <Button className="self-center" onClick={() => setShown(shown + STEP)}>
          Show more
        </Button>
      )}
    </div>
  );
}

export function ComparePage() {
  const [url] = useAddress(COMPARE_PARAMS);
  const reload = useReload();
  const comparison = useApi("/api/compare", url.get("dag") ? pickParams(url, COMPARE_PARAMS) : null);
  return (
    <>
      <h1 className="sr-only">Compare runs</h1>
      <AddressForm inputs={INPUTS} action="Compare" onRepeat={reload} />
      {url.get("dag") ? (
        <Answer of={comparison}>{(answer) => <Comparison {...answer} />}</Answer>
      ) : (
        <Empty title="See what differs from the last good run">
          Name a DAG above. Its newest run is compared with the previous successful one unless you choose
          others.
        </Empty>
      )}
    </>
  );
}
