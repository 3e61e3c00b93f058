"use client";

import { useEffect, useRef } from "react";
import { EditButtons } from "@/components/edit/edit-buttons";
import { TaskLinks } from "@/components/run/task-links";
import { CopyButton } from "@/components/ui/copy-button";
import { Loading, Notice } from "@/components/ui/notice";
import { ClosePanelButton, SidePanel } from "@/components/ui/side-panel";
import { useApi } from "@/components/ui/use-api";
import { RowTags } from "@/components/xcom/row-tags";
import type { XcomRow } from "@/lib/airflow/models";
import { Coordinates } from "./coordinates";
import { PanelTabs } from "./panel-tabs";

interface PanelProps {
  id: string;
  /** Absent when a link names an XCom that is not on this page. */
  listed?: XcomRow;
  /** Grows each time that the keyboard asks to enter it. */
  entries: number;
  onClose(): void;
}

export function Panel({ id, listed, entries, onClose }: PanelProps) {
  const { data, error } = useApi("/api/xcoms/{id}/row", listed ? null : { id });
  const row = listed ?? (error ? undefined : data);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void (entries > 0 && panel.current?.focus()), [entries]);
  return (
    <SidePanel
      ref={panel}
      tabIndex={-1}
      aria-label="XCom details"
      className="outline-none md:w-[max(30rem,46%)]"
    >
      <div className="flex items-center gap-1 py-1.5 pr-1.5 pl-3">
        <h2 className="truncate font-mono font-semibold">{row?.key ?? "XCom"}</h2>
        {row && <RowTags row={row} />}
        <span className="ml-auto" />
        {row && <EditButtons row={row} />}
        <CopyButton label="Copy link" text={() => location.href} />
        <ClosePanelButton onClick={onClose} />
      </div>
      {row ? (
        <>
          <Coordinates row={row} />
          <TaskLinks row={row} />
          <PanelTabs row={row} />
        </>
      ) : error ? (
        <Notice tone="error" className="m-3">
          {error.message}
        </Notice>
      ) : (
        <Loading />
      )}
    </SidePanel>
  );
}
