"use client";

import type { XcomRow } from "@/lib/xcom";
import { EditButtons } from "../edit/edit-buttons";
import { RowTags } from "../grid/columns";
import { TaskLinks } from "../run/task-links";
import { CopyButton } from "../ui/copy-button";
import { Loading, Notice } from "../ui/notice";
import { ClosePanelButton, SidePanel } from "../ui/side-panel";
import { useApi } from "../ui/use-api";
import { Coordinates } from "./coordinates";
import { PanelTabs } from "./panel-tabs";

interface PanelProps {
  id: string;
  /** Absent when a link names an XCom that is not on this page. */
  listed?: XcomRow;
  onClose(): void;
}

export function Panel({ id, listed, onClose }: PanelProps) {
  const { data, error } = useApi<XcomRow>(listed ? null : `/api/xcoms/${encodeURIComponent(id)}/row`);
  const row = listed ?? data;
  return (
    <SidePanel aria-label="XCom details" className="md:w-[max(30rem,46%)]">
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
