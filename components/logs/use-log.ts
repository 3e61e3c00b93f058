import { type RefObject, useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { fetchApi } from "@/components/ui/use-api";
import { appendWindow, MAX_HELD_LINES, prependWindow } from "@/features/logs/folds";
import type { Problem } from "@/lib/errors";
import type { LogPage } from "@/lib/logs/types";
import { type ParamChanges, withParams } from "@/lib/url";

const FOLLOW_INTERVAL_MS = 1000;
/** A reader at the end who is further behind than this skips to the new end. */
const MAX_LAG_BYTES = 2 ** 20;

export type Log = ReturnType<typeof useLog>;

/**
 * The lines held of the log that `query` names: those around `line`, or the last, and what scrolling and following add.
 * `following` says whether the reader is at the end.
 */
export function useLog(query: string, line: number | null, following: RefObject<boolean>) {
  const [held, setHeld] = useState<{ query: string; page: LogPage }>();
  const [error, setError] = useState<Problem>();
  const [busy, setBusy] = useState(false);
  const [replacedQuery, setReplacedQuery] = useState<string>();
  const pending = useRef<AbortController>(null);
  const page = held && answers(held, query) ? held.page : undefined;

  /** One request at a time: a newer one cancels the older. */
  const load = useCallback(
    async (work: (get: (position?: ParamChanges) => Promise<LogPage>) => Promise<LogPage>) => {
      pending.current?.abort();
      const request = new AbortController();
      pending.current = request;
      setBusy(true);
      try {
        const page = await work(async (position = {}) => {
          const answer = await fetchApi<LogPage>(withParams("/api/logs", position, query), request.signal);
          return answer.ok ? answer.value : Promise.reject(answer.error);
        });
        if (request.signal.aborted) return;
        setHeld({ query, page });
        setError(undefined);
      } catch (failure) {
        if (request.signal.aborted) return;
        setError(failure as Problem);
      }
      pending.current = null;
      setBusy(false);
    },
    [query],
  );

  const open = (at: number | null) => load((get) => get(at === null ? {} : { line: at }));
  const earlier = () => {
    if (!page || pending.current) return;
    load(async (get) => {
      const before = await get({ try: page.try, before: page.start, seen: page.mark });
      if (before.replaced) setReplacedQuery(query);
      return before.replaced ? get() : prependWindow(page, before);
    });
  };
  const later = () => {
    if (!page || pending.current) return;
    load(async (get) => {
      if (page.missing) return get();
      // Only a reader at the end moves on to a retry.
      const next = await get({
        after: page.resume,
        seen: page.mark,
        ...(page.live && following.current ? {} : { try: page.try }),
      });
      const sameLog = next.try === page.try && next.source?.kind === page.source?.kind;
      if (sameLog && next.replaced) setReplacedQuery(query);
      const replaced = !sameLog || next.replaced;
      const behind = following.current && next.size - next.end > MAX_LAG_BYTES;
      return replaced || behind ? get() : appendWindow(page, next);
    });
  };

  const show = useEffectEvent((at: number | null) => {
    if (!page || (at !== null && (at < page.start || at >= page.end))) open(at);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: another query is another log to open
  useEffect(() => show(line), [query, line]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: cancels what was asked of the last log
  useEffect(() => () => pending.current?.abort(), [query]);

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
    lastPage: held?.page,
    replaced: replacedQuery === query,
    error,
    busy,
    open,
    earlier,
    later,
  };
}

/** Linking to a line names the try that is already shown, which needs no new request. */
function answers(held: { query: string; page: LogPage }, query: string): boolean {
  const named = withParams("", { try: new URLSearchParams(query).get("try") }, query);
  return held.query === query || named === withParams("", { try: held.page.try }, held.query);
}
