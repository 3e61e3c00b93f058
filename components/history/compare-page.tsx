"use client";

import Link from "next/link";
import { useState } from "react";
import type { ComparedRun, RunComparison } from "@/lib/diff/types";
import { runGridHref } from "@/lib/links";
import { pickParams } from "../grid/grid-location";
import { AddressForm } from "../ui/address-form";
import { Answer } from "../ui/answer";
import { Button } from "../ui/button";
import type { NameInputSpec } from "../ui/name-input";
import { Empty } from "../ui/notice";
import { StateBadge } from "../ui/state-badge";
import { Time } from "../ui/time";
import { setUrlState, useUrlState } from "../ui/use-url-state";
import { countsInWords } from "./change-list";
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

function Run({ title, dagId, run }: { title: string; dagId: string; run: ComparedRun }) {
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
  if (!base) {
    return (
      <Empty title="No earlier run succeeded">
        Nothing before {run.runId} ended in success. Name a run under Against.
      </Empty>
    );
  }
  const counts = { changed: 0, added: 0, removed: 0, uncompared: 0, unchanged };
  for (const { status } of differences) counts[status]++;
  const against = (runId: string, baseId: string | null) => setUrlState({ run: runId, base: baseId }, "push");
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-3 p-3 sm:p-6">
      <div className="grid gap-3 sm:grid-cols-2">
        <Run
          title={base.runId === previousSuccess?.runId ? "Before: the previous successful run" : "Before"}
          dagId={dagId}
          run={base}
        />
        <Run title="After" dagId={dagId} run={run} />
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
        {differences.slice(0, shown).map((item, at) => (
          <ComparedItem key={(item.after ?? item.before)?.id} {...item} opened={at < OPENED} />
        ))}
      </ul>
      {differences.length > shown && (
        <Button className="self-center" onClick={() => setShown(shown + STEP)}>
          Show more
        </Button>
      )}
    </div>
  );
}

export function ComparePage() {
  const [url] = useUrlState();
  const query = pickParams(
    new URLSearchParams(url),
    INPUTS.map(({ name }) => name),
  );
  return (
    <>
      <h1 className="sr-only">Compare runs</h1>
      <AddressForm inputs={INPUTS} action="Compare" />
      {url.get("dag") ? (
        <Answer<RunComparison> url={`/api/compare?${query}`}>{(answer) => <Comparison {...answer} />}</Answer>
      ) : (
        <Empty title="See what differs from the last good run">
          Name a DAG above. Its newest run is compared with the previous successful one unless you choose
          others.
        </Empty>
      )}
    </>
  );
}
