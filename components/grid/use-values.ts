"use client";

import { useQueries } from "@tanstack/react-query";
import pLimit from "p-limit";
import { useCallback, useMemo } from "react";
import { pendingGroups } from "@/features/grid/address";
import type { XcomRow } from "@/lib/airflow/models";
import { fetchApi } from "../ui/use-api";

/** The browser's other connections stay free for the panel. */
const inTurn = pLimit(2);

/** The rows, with each pending one replaced as its value comes. One that has gone since it was listed is left out. */
export function useValues<Row extends XcomRow>(rows: Row[]): { rows: (Row | XcomRow)[]; error?: Error } {
  const requests = useMemo(() => pendingGroups(rows), [rows]);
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
