"use client";

import { useMemo } from "react";
import { DEFAULT_PAGE_SIZE, listParams } from "@/features/grid/address";
import type { XcomPage } from "@/features/grid/models";
import { withParams } from "@/lib/url";
import { fetchApi, useApi, useSteps } from "../ui/use-api";
import { useKept } from "../ui/use-kept";

function joined(page: XcomPage, more: XcomPage, backward: boolean): XcomPage {
  const unsearched = [...(page.unsearched ?? []), ...(more.unsearched ?? [])];
  const unlisted = [...(page.unlisted ?? []), ...(more.unlisted ?? [])];
  const hadRows = page.rows.length > 0;
  // Only a page that began at a cursor has a way back.
  return backward
    ? {
        ...more,
        unsearched,
        unlisted,
        slip: page.slip,
        rows: [...more.rows, ...page.rows],
        next: hadRows ? page.next : more.next,
      }
    : {
        ...more,
        unsearched,
        unlisted,
        slip: page.slip,
        rows: [...page.rows, ...more.rows],
        previous: hadRows ? page.previous : more.previous,
      };
}

export interface Listing {
  page: XcomPage;
  /** The request that `page` answers, which the address runs ahead of while the next loads. */
  query: URLSearchParams;
  limit: number;
}

/** The rows that the address asks for. A page that the server ran out of time for grows until it is full, stopped or left. */
export function useListing(address: URLSearchParams) {
  const asked = listParams(address);
  const limit = Number(asked.limit?.[0] ?? DEFAULT_PAGE_SIZE);
  const first = useApi("/api/xcoms", asked);
  const [more, stop] = useSteps<XcomPage>(
    first.data?.unfinished ? ["more rows", asked, first.dataUpdatedAt] : null,
    async function* (signal, last) {
      for (let page = last ?? first.data; page?.unfinished; yield page) {
        const { cursor, backward } = page.unfinished;
        const step = await fetchApi(
          "/api/xcoms",
          { ...asked, cursor, limit: limit - page.rows.length },
          signal,
        );
        page = { ...joined(page, step, backward), ...(!asked.cursor && { previous: null }) };
      }
    },
  );
  const [page, text] = [more.data ?? first.data, withParams("", { ...asked, first: address.get("first") })];
  const query = useMemo(() => new URLSearchParams(text), [text]);
  const listing = useKept(useMemo(() => page && { page, query, limit }, [page, query, limit]));
  return {
    listing,
    error: first.error,
    loading: first.isLoading,
    scan: {
      stopped: !more.isFetching,
      error: more.error,
      toggle: () => (more.isFetching ? stop() : more.refetch()),
    },
  };
}

export type Scanning = ReturnType<typeof useListing>["scan"];
