"use client";

import type { Header } from "@tanstack/react-table";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { features, GridRow } from "./columns";

const KEY_STEP = 16;

export const MIN_WIDTH = 40;

interface HeaderCellProps {
  header: Header<typeof features, GridRow>;
  /** Takes the room that the other columns leave. */
  stretches: boolean;
}

export function HeaderCell({ header, stretches }: HeaderCellProps) {
  const { id, column } = header;
  const [order, width, title] = [column.getIsSorted(), header.getSize(), String(column.columnDef.header)];
  const Arrow = order === "desc" ? ArrowDown : ArrowUp;
  const onResize = (to: number) =>
    header.table.setColumnSizing((widths) => ({ ...widths, [id]: Math.max(to, MIN_WIDTH) }));
  const resizeByKey = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (step) onResize((event.currentTarget.parentElement?.offsetWidth ?? width) + step);
  };
  return (
    <th
      scope="col"
      aria-sort={order ? (order === "desc" ? "descending" : "ascending") : undefined}
      style={{ width: stretches ? undefined : width }}
    >
      <button
        type="button"
        onClick={column.getToggleSortingHandler()}
        className={`flex h-full w-full items-center gap-1 overflow-hidden hover:text-ink ${id === "size" ? "justify-end" : ""} ${order ? "text-ink" : ""}`}
      >
        {title}
        {order && <Arrow size={12} className="shrink-0" />}
      </button>
      <hr
        tabIndex={0}
        aria-label={`Width of ${title}`}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={0}
        aria-valuemax={2000}
        onMouseDown={header.getResizeHandler()}
        onTouchStart={header.getResizeHandler()}
        onKeyDown={resizeByKey}
        className="absolute inset-y-1.5 right-0 h-auto w-2 cursor-col-resize touch-none border-0 border-r hover:border-accent"
      />
    </th>
  );
}
