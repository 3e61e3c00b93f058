"use client";

import { useQueries } from "@tanstack/react-query";
import pLimit from "p-limit";
import { useCallback, useMemo } from "react";
import type { XcomRow } from "@/lib/airflow/models";
import { isPending } from "@/lib/airflow/xcom";
import { inGroups } from "@/lib/groups";
import { fetchApi } from "../ui/use-api";

const ROWS_PER_REQUEST = 10;
/** Ids are in the address, and a server takes 16 KB of that. */
const MAX_ID_LENGTH = 1000;
/** The browser's other connections stay free for the panel. */
const inTurn = pLimit(2);

function requestsFor(rows: XcomRow[]): XcomRow[][] {
  const pending = rows.filter(isPending);
  return inGroups(pending, pending.some(({ id }) => id.length > MAX_ID_LENGTH) ? 2 : ROWS_PER_REQUEST);
}

/** The rows, with each pending one replaced as its value comes. One that has gone since it was listed is left out. */
export function useValues<Row extends XcomRow>(rows: Row[]): { rows: (Row | XcomRow)[]; error?: Error } {
  const requests = useMemo(() => requestsFor(rows), [rows]);
  return useQueries({
    queries: requests.map((group) => ({
      queryKey: ["values", group.map(({ id, timestamp }) => id + timestamp)],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        inTurn(() => fetchApi("/api/xcoms/rows", { xcom: group.map(({ id }) => id) }, signal)),
      staleTime: Infinity,
    })),
    combine: useCallback(
      (answers: { data?: XcomRow[]; error: Error | null }[]) => {
        const answered = new Set(requests.flatMap((group, at) => (answers[at]?.data ? group : [])));
        const read = new Map(answers.flatMap(({ data = [] }) => data.map((row) => [row.id, row])));
        return {
          rows: rows.flatMap((row) => (answered.has(row) ? (read.get(row.id) ?? []) : row)),
          error: answers.find(({ error }) => error)?.error ?? undefined,
        };
      },
      [rows, requests],
    ),
  });
}
