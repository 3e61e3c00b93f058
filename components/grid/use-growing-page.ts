"use client";

import { useEffect, useState } from "react";
import type { XcomPage } from "@/features/grid/page";
import type { Problem } from "@/lib/errors";
import { withParams } from "@/lib/url";
import { fetchApi } from "../ui/use-api";

interface Growth {
  origin: XcomPage;
  page: XcomPage;
  stopped: boolean;
  error?: Problem;
}

function joined(page: XcomPage, more: XcomPage, backward: boolean): XcomPage {
  const unsearched = [...(page.unsearched ?? []), ...(more.unsearched ?? [])];
  const hadRows = page.rows.length > 0;
  // Only a page that began at a cursor has a way back.
  return backward
    ? { ...more, unsearched, rows: [...more.rows, ...page.rows], next: hadRows ? page.next : more.next }
    : {
        ...more,
        unsearched,
        rows: [...page.rows, ...more.rows],
        previous: hadRows ? page.previous : more.previous,
      };
}

/** Goes on with a page that the server ran out of time for, until it is full, stopped or left. */
export function useGrowingPage(origin: XcomPage, query: string, limit: number) {
  const [state, setState] = useState<Growth>({ origin, page: origin, stopped: false });
  const growth = state.origin === origin ? state : { origin, page: origin, stopped: false };
  const { page, stopped, error } = growth;

  useEffect(() => {
    if (!page.unfinished || stopped) return;
    const { cursor, backward } = page.unfinished;
    const left = new AbortController();
    fetchApi<XcomPage>(
      withParams("/api/xcoms", { cursor, limit: limit - page.rows.length }, query),
      left.signal,
    ).then((outcome) => {
      if (left.signal.aborted) return;
      if (!outcome.ok) return setState({ origin, page, stopped: true, error: outcome.error });
      const grown = joined(page, outcome.value, backward);
      setState({
        origin,
        stopped: false,
        page: new URLSearchParams(query).has("cursor") ? grown : { ...grown, previous: null },
      });
    });
    return () => left.abort();
  }, [origin, page, stopped, query, limit]);

  return { page, stopped, error, setStopped: (stop: boolean) => setState({ origin, page, stopped: stop }) };
}
