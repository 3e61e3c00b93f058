import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { fetchApi } from "@/components/ui/use-api";
import type { ApiParams } from "@/features/api/registry";

/** The search rests once it holds this many matches beyond the one being read. */
const MATCHES_AHEAD = 1000;

export type LogSearch = ReturnType<typeof useLogSearch>;

/** Searches the whole log a slice at a time, and goes on as it grows. */
export function useLogSearch(query: ApiParams<"/api/logs/search"> | null, size: number, line: number | null) {
  const { data, error, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["log search", query],
    enabled: query !== null,
    staleTime: "static",
    initialPageParam: 0,
    queryFn: ({ pageParam: after, signal }) => fetchApi("/api/logs/search", { ...query, after }, signal),
    getNextPageParam: (slice) => slice.next ?? slice.size,
  });
  const matches = data?.pages.flatMap((slice) => slice.matches) ?? [];
  const last = data?.pages.at(-1);
  const searched = last?.next ?? last?.size ?? 0;
  const finished = searched >= size;
  const ahead = matches.filter((offset) => offset >= (line ?? 0)).length;
  const searching = query !== null && !finished && !error && ahead < MATCHES_AHEAD;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each slice asks for the next
  useEffect(() => void (searching && !isFetching && fetchNextPage()), [searching, isFetching, searched]);
  return { matches, finished, searching, error, percent: Math.floor((100 * searched) / Math.max(size, 1)) };
}
