import { skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { fetchApi } from "@/components/ui/use-api";
import type { ApiParams } from "@/features/api/registry";
import { appendWindow, MAX_HELD_LINES, prependWindow } from "@/features/logs/folds";
import type { LogPage } from "@/features/logs/models";
import type { Problem } from "@/lib/problem";
import { withParams } from "@/lib/url";
import { useKept } from "../ui/use-kept";

const FOLLOW_INTERVAL_MS = 1000;
/** A reader at the end who is further behind than this skips to the new end. */
const MAX_LAG_BYTES = 2 ** 20;

type Query = ApiParams<"/api/logs">;
export type Log = ReturnType<typeof useLog>;

/**
 * The lines held of the log that `query` names: those around `line`, or the last, and what scrolling and following add.
 * `following` says whether the reader is at the end.
 */
export function useLog(query: Query, line: number | null, following: RefObject<boolean>) {
  const client = useQueryClient();
  const last = useRef<{ query: Query; page: LogPage }>(undefined);
  const queryKey = ["log", query];
  const name = JSON.stringify(query);
  // It only watches. What to read next depends on the reader, so `load` does the asking.
  const {
    data: page,
    error,
    isFetching: busy,
  } = useQuery<LogPage, Problem>({
    queryKey,
    queryFn: skipToken,
    structuralSharing: false,
    initialData: () => (last.current && answers(last.current, query) ? last.current.page : undefined),
  });
  useEffect(() => {
    if (page) last.current = { query, page };
  });
  const [replacedQuery, setReplacedQuery] = useState<string>();
  const isLoading = () => client.isFetching({ queryKey }) > 0;

  /** One request at a time: a newer one cancels the older. */
  function load(work: (get: (position?: Query) => Promise<LogPage>) => Promise<LogPage>) {
    void client.cancelQueries({ queryKey }, { silent: true });
    void client.prefetchQuery({
      queryKey,
      staleTime: 0,
      structuralSharing: false,
      queryFn: ({ signal }) => work((position) => fetchApi("/api/logs", { ...query, ...position }, signal)),
    });
  }

  const open = (at: number | null) => load((get) => get(at === null ? {} : { line: at }));
  const earlier = () => {
    if (!page || isLoading()) return;
    load(async (get) => {
      const before = await get({ try: page.try, before: page.start, seen: page.mark });
      if (before.replaced) setReplacedQuery(name);
      return before.replaced ? get() : prependWindow(page, before);
    });
  };
  const later = () => {
    if (!page || isLoading()) return;
    load(async (get) => {
      if (page.missing) return get();
      // Only a reader at the end moves on to a retry.
      const next = await get({
        after: page.resume,
        seen: page.mark,
        ...(page.live && following.current ? {} : { try: page.try }),
      });
      const sameLog = next.try === page.try && next.source?.kind === page.source?.kind;
      if (sameLog && next.replaced) setReplacedQuery(name);
      const replaced = !sameLog || next.replaced;
      const behind = following.current && next.size - next.end > MAX_LAG_BYTES;
      return replaced || behind ? get() : appendWindow(page, next);
    });
  };

  const show = useEffectEvent((at: number | null) => {
    if (!page || (at !== null && (at < page.start || at >= page.end))) open(at);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: another query is another log to open
  useEffect(() => show(line), [name, line]);

  const poll = useEffectEvent(() => {
    // Reading on would push out the lines that the reader has scrolled up to.
    const room = page && page.end >= page.size && page.lines.length < MAX_HELD_LINES / 2;
    if (!document.hidden && (following.current || room || page?.missing)) later();
  });
  const live = page?.live;
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(poll, FOLLOW_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [live]);

  return {
    page,
    lastPage: useKept(page),
    replaced: replacedQuery === name,
    error,
    busy,
    open,
    earlier,
    later,
  };
}

/** Linking to a line names the try that is already shown, which needs no new request. */
function answers(held: { query: Query; page: LogPage }, query: Query): boolean {
  return withParams("", query) === withParams("", { ...held.query, try: held.page.try });
}
