"use client";

import Link from "next/link";
import { historyParams } from "@/features/history/address";
import type { XcomRow } from "@/lib/airflow/models";
import { historyHref, seriesParams } from "@/lib/links";
import { withParams } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { Answer } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { HistoryView } from "./history-view";

export function HistoryTab({ row }: { row: XcomRow }) {
  const answer = useApi("/api/history", historyParams(seriesParams(row)));
  return (
    <Answer of={answer}>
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
