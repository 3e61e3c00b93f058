"use client";

import { ArrowLeftRight } from "lucide-react";
import Link from "next/link";
import { DIFF_PARAMS } from "@/features/history/address";
import type { XcomRow } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import { historyHref, xcomHref } from "@/lib/links";
import { pickParams } from "@/lib/url";
import { Button, buttonClass } from "../ui/button";
import { Answer, Empty } from "../ui/notice";
import { Time } from "../ui/time";
import { useAddress } from "../ui/use-address";
import { useApi } from "../ui/use-api";
import { ChangeList } from "../xcom/change-list";
import { Size } from "../xcom/size";

function Origin({ title, row }: { title: string; row: XcomRow }) {
  return (
    <section aria-label={title} className="rounded-lg border p-3 text-xs leading-5 wrap-anywhere">
      <h2 className="font-medium">{title}</h2>
      <Link prefetch={false} className="link font-mono" href={xcomHref(row)}>
        {row.dagId} / {taskLabel(row)} / {row.key}
      </Link>
      <p className="font-mono text-muted">{row.runId}</p>
      <p className="text-muted">
        <Time iso={row.timestamp} withZone /> · {row.type} · <Size row={row} />
      </p>
    </section>
  );
}

export function DiffPage() {
  const [url, setUrl] = useAddress(DIFF_PARAMS);
  const [before, after] = [url.get("before"), url.get("after")];
  const answer = useApi("/api/diff", before && after ? pickParams(url, DIFF_PARAMS) : null);
  if (!before || !after) {
    return (
      <Empty heading="h1" title="Nothing to compare yet">
        Open an XCom's History tab, then follow a change or tick two values.
      </Empty>
    );
  }
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-3 p-3 sm:p-6">
      <Answer of={answer}>
        {(diff) => (
          <>
            <div className="flex items-center gap-1.5">
              <h1 className="mr-auto text-lg font-semibold">Diff</h1>
              <Button onClick={() => setUrl({ before: after, after: before })}>
                <ArrowLeftRight size={14} /> Swap
              </Button>
              <Link prefetch={false} className={buttonClass()} href={historyHref(diff.after)}>
                History
              </Link>
            </div>
            <div className="grid gap-3 sm:grid-cols-2">
              <Origin title="Before" row={diff.before} />
              <Origin title="After" row={diff.after} />
            </div>
            <div className="rounded-lg border">
              <ChangeList diff={diff} />
            </div>
          </>
        )}
      </Answer>
    </div>
  );
}
