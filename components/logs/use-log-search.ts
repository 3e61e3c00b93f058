import { useEffect, useState } from "react";
import { fetchApi } from "@/components/ui/use-api";
import type { Problem } from "@/lib/errors";
import type { LogMatches } from "@/lib/logs/types";

/** The search rests once it holds this many matches beyond the one being read. */
const MATCHES_AHEAD = 1000;

interface Progress {
  query: string;
  matches: number[];
  searched: number;
  error?: Problem;
}

export type LogSearch = ReturnType<typeof useLogSearch>;

/** Searches the whole log a slice at a time, and goes on as it grows. An empty `query` searches nothing. */
export function useLogSearch(query: string, size: number, line: number | null) {
  const [progress, setProgress] = useState<Progress>();
  const { matches, searched, error }: Omit<Progress, "query"> =
    progress?.query === query ? progress : { matches: [], searched: 0 };
  const finished = searched >= size;
  const ahead = matches.filter((offset) => offset >= (line ?? 0)).length;
  const searching = query !== "" && !finished && !error && ahead < MATCHES_AHEAD;

  useEffect(() => {
    if (!searching) return;
    const request = new AbortController();
    const advance = (found: number[], next: number, error?: Problem) => {
      if (request.signal.aborted) return;
      setProgress((last) => {
        const before = last?.query === query ? last.matches : [];
        return { query, matches: [...before, ...found], searched: next, error };
      });
    };
    fetchApi<LogMatches>(`/api/logs/search?${query}&after=${searched}`, request.signal).then((answer) => {
      if (answer.ok) advance(answer.value.matches, answer.value.next ?? answer.value.size);
      else advance([], searched, answer.error);
    });
    return () => request.abort();
  }, [query, searched, searching]);

  return { matches, finished, searching, error, percent: Math.floor((100 * searched) / Math.max(size, 1)) };
}
