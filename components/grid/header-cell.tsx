"use client";

import { ArrowDown, ArrowUp } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useGridLocation } from "./grid-location";

const KEY_STEP = 16;

interface HeaderCellProps {
  id: string;
  title: string;
  width: number;
  /** Takes the room that the other columns leave. */
  stretches: boolean;
  onResizeStart(event: unknown): void;
  onResize(width: number): void;
}

export function HeaderCell({ id, title, width, stretches, onResizeStart, onResize }: HeaderCellProps) {
  const { params, go } = useGridLocation();
  const order = params.get("sort") === id ? (params.get("order") ?? "asc") : undefined;
  // For these, people look for the largest or the latest.
  const [first, second] = ["size", "pushed", "logical"].includes(id) ? ["desc", "asc"] : ["asc", "desc"];
  const nextOrder = order === undefined ? first : order === first ? second : null;
  const Arrow = order === "desc" ? ArrowDown : ArrowUp;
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
        onClick={() => go({ sort: nextOrder && id, order: nextOrder })}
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
        onMouseDown={onResizeStart}
        onTouchStart={onResizeStart}
        onKeyDown={resizeByKey}
        className="absolute inset-y-1.5 right-0 h-auto w-2 cursor-col-resize touch-none border-0 border-r hover:border-accent"
      />
    </th>
  );
}
