"use client";

import Link from "next/link";
import type { History } from "@/features/history/types";
import type { XcomRow } from "@/lib/airflow/xcom";
import { historyHref, seriesParams } from "@/lib/links";
import { withParams } from "@/lib/url";
import { Answer } from "../ui/answer";
import { buttonClass } from "../ui/button";
import { HistoryView } from "./history-view";

export function HistoryTab({ row }: { row: XcomRow }) {
  return (
    <Answer<History> url={withParams("/api/history", { ...seriesParams(row), limit: 200 })}>
      {(history) => (
        <HistoryView history={history} openId={row.id}>
          <Link prefetch={false} className={buttonClass()} href={historyHref(row)}>
            Full history
          </Link>
          <Link
            prefetch={false}
            className={buttonClass()}
            href={withParams("/compare", { dag: row.dagId, run: row.runId })}
          >
            Compare this run
          </Link>
        </HistoryView>
      )}
    </Answer>
  );
}
