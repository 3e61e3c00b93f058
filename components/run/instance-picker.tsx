"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useRef } from "react";
import { INDEXES_PER_PAGE } from "@/features/run/address";
import type { TaskDetail } from "@/features/run/models";
import { gapWords } from "@/features/run/words";
import type { TaskSummary } from "@/lib/airflow/models";
import type { ParamChanges } from "@/lib/url";
import { IconButton } from "../ui/button";
import { StateBadge } from "../ui/state-badge";

interface NumberFieldProps {
  label: string;
  value?: number | null;
  range: [first: number, last: number];
  step: number;
  onPick(value: number): void;
}

function NumberField({ label, value, range: [first, last], step, onPick }: NumberFieldProps) {
  const current = value ?? first;
  const page = current - ((current - first) % step);
  return (
    <form action={(form) => onPick(Number(form.get("value")))} className="flex items-center gap-1">
      <label className="flex items-center gap-1.5 text-muted">
        {label}
        <input
          key={current}
          name="value"
          type="number"
          required
          min={first}
          max={last}
          defaultValue={current}
          className="field w-20 font-mono"
        />
        {first} to {last}
      </label>
      {last - first >= step && (
        <>
          <IconButton
            label={`${label}: ${step} back`}
            disabled={page <= first}
            onClick={() => onPick(page - step)}
            Icon={ChevronLeft}
          />
          <IconButton
            label={`${label}: ${step} on`}
            disabled={page + step > last}
            onClick={() => onPick(page + step)}
            Icon={ChevronRight}
          />
        </>
      )}
    </form>
  );
}

interface InstancePickerProps {
  task: TaskSummary;
  detail: TaskDetail;
  onPick(changes: ParamChanges): void;
}

/** Unfolds a mapped or looped task, a page of indexes at a time. */
export function InstancePicker({ task, detail: { instance, indexes }, onPick }: InstancePickerProps) {
  const { iterations, lastIndex, gaps } = task;
  const list = useRef<HTMLUListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the selection
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [instance?.mapIndex]);
  if (!iterations && lastIndex < 0) return null;
  return (
    <div className="flex flex-col gap-1.5 px-3 py-1.5 text-xs">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {iterations && (
          <NumberField
            label="Iteration"
            value={instance?.iteration}
            range={[iterations.first, iterations.last]}
            step={1}
            onPick={(iteration) => onPick({ iteration })}
          />
        )}
        {lastIndex >= 0 && (
          <NumberField
            label="Map index"
            value={instance?.mapIndex}
            range={[0, lastIndex]}
            step={INDEXES_PER_PAGE}
            onPick={(map) => onPick({ map })}
          />
        )}
        {gaps && (
          <p className="text-warn wrap-anywhere">
            {gaps.key}: {gapWords(gaps)}
          </p>
        )}
      </div>
      {indexes.length > 0 && (
        <ul ref={list} aria-label="Map indexes" className="max-h-44 overflow-auto rounded-md border">
          {indexes.map(({ mapIndex, mapName, state, row }) => (
            <li key={mapIndex}>
              <button
                type="button"
                aria-current={mapIndex === instance?.mapIndex || undefined}
                onClick={() => onPick({ map: mapIndex })}
                className="flex h-6 w-full items-center gap-2 px-2 text-left font-mono hover:bg-hover aria-[current]:bg-accent-soft"
              >
                <span className="min-w-8 shrink-0 text-right">{mapIndex}</span>
                {mapName && <span className="max-w-[35%] shrink-0 truncate">{mapName}</span>}
                <StateBadge state={state} iconOnly={state === "success"} />
                <span className="max-w-[45%] shrink-0 truncate text-accent empty:hidden">{row?.key}</span>
                {row ? (
                  <span className="truncate">{row.preview}</span>
                ) : (
                  <span className="font-sans text-warn">no value</span>
                )}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
