"use client";

import dynamic from "next/dynamic";
import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { VALUE_PARAMS } from "@/features/grid/address";
import { mapGaps } from "@/features/grid/map-gaps";
import { isPending } from "@/lib/airflow/xcom";
import { Notice } from "../ui/notice";
import { useShortcuts } from "../ui/use-shortcuts";
import { SlipNotice } from "../xcom/slip-notice";
import { NO_PANEL, NO_ROW_STATE, useGridAddress } from "../xcom/use-grid-address";
import { Footer } from "./footer";
import { NoRows } from "./no-rows";
import { ScanStatus } from "./scan-status";
import type { Listing, Scanning } from "./use-listing";
import { useValues } from "./use-values";
import { XcomTable } from "./xcom-table";

export const ROWS_ID = "rows";

const Panel = dynamic(() => import("./panel/panel").then((module) => module.Panel), { ssr: false });

/** With any of these, a missing map index may only be filtered out or sorted away. */
const HIDES_GAPS = ["sort", ...VALUE_PARAMS, "map", "pushed_from", "pushed_to"];

export function Results({
  page,
  query: params,
  limit,
  loading,
  scan,
}: Listing & { loading: boolean; scan: Scanning }) {
  const { params: address, go, change } = useGridAddress();
  const openId = address.get("xcom");
  const scroller = useRef<HTMLDivElement>(null);
  // Counts the times that the keyboard has asked to enter the panel.
  const [entries, setEntries] = useState(0);
  const values = useValues(page.rows);
  const rows = useMemo(() => {
    if (HIDES_GAPS.some((name) => params.has(name))) return values.rows;
    const gaps = mapGaps(values.rows, params.has("cursor"));
    return values.rows.map((row) => ({ ...row, gap: gaps.get(row.id) }));
  }, [values.rows, params]);

  const rowElements = () => [...(scroller.current?.querySelectorAll<HTMLElement>("tbody tr") ?? [])];
  const open = useCallback(
    (id: string, byKeyboard = false) => {
      if (id !== openId) change({ xcom: id, ...NO_ROW_STATE }, openId ? "replace" : "push");
      setEntries((count) => (byKeyboard ? count + 1 : 0));
    },
    [openId, change],
  );
  const close = () => {
    flushSync(() => change(NO_PANEL, "push"));
    rowElements()
      .find((row) => row.dataset.id === openId)
      ?.focus();
  };
  // The search box hands the focus to the list, and the list to its first row once that has come.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the rows
  useEffect(() => {
    if (!loading && document.activeElement === scroller.current) rowElements()[0]?.focus();
  }, [rows, loading]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another request starts at its top
  useEffect(() => void scroller.current?.scrollTo(0, 0), [params]);
  const move = (step: number) => {
    const elements = rowElements();
    const current =
      elements.find((row) => row === document.activeElement) ??
      elements.find((row) => row.dataset.id === openId);
    const next = elements[current ? elements.indexOf(current) + step : 0];
    next?.focus();
    if (openId && next?.dataset.id) open(next.dataset.id);
  };
  // Inside the panel the arrows scroll it.
  const arrow = (step: number) => (event: KeyboardEvent) =>
    !(event.target as Element).matches("aside *") && move(step);
  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: arrow(1),
    ArrowUp: arrow(-1),
    Escape: () => openId !== null && close(),
  });

  return (
    <div className="flex min-h-0 flex-1">
      <div
        aria-busy={loading}
        className={`flex min-w-0 flex-1 flex-col transition-opacity aria-busy:opacity-50 aria-busy:delay-150 ${openId ? "max-md:invisible" : ""}`}
      >
        <ScanStatus page={page} scan={scan} onOpen={open} />
        {rows.length === 0 && page.slip && (
          <div className="border-b px-3 py-2">
            <SlipNotice slip={page.slip} where={params.getAll("where")} onMend={(where) => go({ where })} />
          </div>
        )}
        {values.error && (
          <Notice tone="error" className="m-2">
            Some values could not be read. {values.error.message}
          </Notice>
        )}
        <div
          id={ROWS_ID}
          tabIndex={-1}
          ref={scroller}
          className="relative outline-none flex min-h-0 flex-1 flex-col overflow-auto"
        >
          {rows.length > 0 ? (
            <XcomTable rows={rows} query={params} go={go} openId={openId} onOpen={open} />
          ) : (
            !page.unfinished && <NoRows query={params} />
          )}
        </div>
        <Footer page={page} query={params} limit={limit} />
      </div>
      {openId && (
        <Panel
          id={openId}
          listed={rows.find((row) => row.id === openId && !isPending(row))}
          entries={entries}
          onClose={close}
        />
      )}
    </div>
  );
}
