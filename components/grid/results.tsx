"use client";

import dynamic from "next/dynamic";
import { useMemo, useRef } from "react";
import { mapGaps } from "@/features/grid/map-gaps";
import type { XcomPage } from "@/features/grid/page";
import { Notice } from "../ui/notice";
import { useShortcuts } from "../ui/use-shortcuts";
import { useUrlState } from "../ui/use-url-state";
import { Footer } from "./footer";
import { NoRows } from "./no-rows";
import { ScanStatus } from "./scan-status";
import { useGrowingPage } from "./use-growing-page";
import { XcomTable } from "./xcom-table";

const Panel = dynamic(() => import("./panel/panel").then((module) => module.Panel), { ssr: false });

/** State in the address that belongs to one XCom and means nothing for the next. */
const NO_ROW_STATE = { view: null, path: null, try: null, line: null };
/** With any of these, a missing map index may only be filtered out or sorted away. */
const HIDES_GAPS = ["sort", "q", "secret", "map", "pushed_from", "pushed_to"];

export interface Listing {
  page: XcomPage;
  /** The query string that `page` answers, without the panel's state. */
  query: string;
  limit: number;
}

export function Results({ page: first, query, limit }: Listing) {
  const { page, stopped, error, setStopped } = useGrowingPage(first, query, limit);
  const [url, setUrl] = useUrlState();
  const openId = url.get("xcom");
  const scroller = useRef<HTMLDivElement>(null);
  const params = useMemo(() => new URLSearchParams(query), [query]);
  const rows = useMemo(() => {
    if (HIDES_GAPS.some((name) => params.has(name))) return page.rows;
    const gaps = mapGaps(page.rows, params.has("cursor"));
    return page.rows.map((row) => ({ ...row, gap: gaps.get(row.id) }));
  }, [page, params]);

  const rowElements = () => [...(scroller.current?.querySelectorAll<HTMLElement>("tbody tr") ?? [])];
  // The address changes at once and `openId` a render later, which a quick second key can beat.
  const openNow = () => new URLSearchParams(location.search).get("xcom");
  const open = (id: string) =>
    id !== openNow() && setUrl({ xcom: id, ...NO_ROW_STATE }, openNow() ? "replace" : "push");
  const close = () => {
    const closing = openNow();
    setUrl({ xcom: null, tab: null, ...NO_ROW_STATE }, "push");
    rowElements()
      .find((row) => row.dataset.id === closing)
      ?.focus();
  };
  const move = (step: number) => {
    const elements = rowElements();
    const current =
      elements.find((row) => row === document.activeElement) ??
      elements.find((row) => row.dataset.id === openId);
    const next = elements[current ? elements.indexOf(current) + step : 0];
    next?.focus();
    if (openNow() && next?.dataset.id) open(next.dataset.id);
  };
  // Inside the panel the arrows scroll it.
  const arrow = (step: number) => (event: KeyboardEvent) =>
    !(event.target as Element).closest("aside") && move(step);
  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: arrow(1),
    ArrowUp: arrow(-1),
    Escape: () => openId !== null && close(),
  });

  return (
    <div className="flex min-h-0 flex-1">
      <div className={`flex min-w-0 flex-1 flex-col ${openId ? "max-md:invisible" : ""}`}>
        <ScanStatus page={page} stopped={stopped} onStop={setStopped} onOpen={open} />
        {error && (
          <Notice tone="error" className="m-2">
            {error.message}
          </Notice>
        )}
        <div key={query} ref={scroller} className="relative flex min-h-0 flex-1 flex-col overflow-auto">
          {rows.length > 0 ? (
            <XcomTable rows={rows} openId={openId} onOpen={open} />
          ) : (
            !page.unfinished && <NoRows query={params} />
          )}
        </div>
        <Footer page={page} query={params} limit={limit} />
      </div>
      {openId && <Panel id={openId} listed={rows.find((row) => row.id === openId)} onClose={close} />}
    </div>
  );
}
