"use client";

import { type PointerEvent, useMemo, useState } from "react";
import { formatCount } from "@/lib/text/format";
import { plainText } from "@/lib/values/display";
import { placesToDraw, type Series } from "@/lib/values/series";
import type { Value } from "@/lib/values/tree";

const STRETCHES = 300;
const MAX_DOTS = 60;

const AXIS = "font-mono text-[11px] leading-none whitespace-nowrap text-muted";

/** A series as SVG paths in a box of 100 by 100. */
export function drawing(series: Series) {
  const { points, lowest, highest } = series;
  const places = placesToDraw(series, STRETCHES);
  // Halved, so that the span of two extreme floats does not overflow.
  const half = (at: number) => (points[at] ?? Number.NaN) / 2;
  const span = half(highest) - half(lowest);
  const x = (at: number) => +((100 * at) / (points.length - 1)).toFixed(2);
  const y = (at: number) => (span ? +(100 - 100 * ((half(at) - half(lowest)) / span)).toFixed(1) : 50);
  const present = (at?: number) => at !== undefined && !Number.isNaN(points[at] ?? Number.NaN);
  return {
    places,
    line: places
      .map((at, step) => (present(at) ? `${present(places[step - 1]) ? "L" : "M"}${x(at)},${y(at)}` : ""))
      .join(""),
    dots: (chosen: number[]) =>
      chosen
        .filter(present)
        .map((at) => `M${x(at)},${y(at)}h0`)
        .join(""),
    rules: (chosen: number[]) => chosen.map((at) => `M${x(at)},0V100`).join(""),
  };
}

export const PLOT = {
  viewBox: "0 0 100 100",
  preserveAspectRatio: "none",
  strokeLinecap: "round",
  strokeLinejoin: "round",
} as const;

interface ChartProps {
  series: Series;
  items: Value[];
  /** What to call a point, on the axis and under the pointer. */
  nameOf?(index: number): string;
  /** What was found at some points. */
  marks?: Map<number, string>;
  /** Leaves out the count and mean, which say nothing of a running total. */
  bare?: boolean;
  onPick(index: number): void;
}

/** A line through a list of numbers. Its figures are the items' own digits, except for the mean. */
export function Chart({
  series,
  items,
  nameOf = (at) => `item ${at}`,
  marks = new Map(),
  bare = false,
  onPick,
}: ChartProps) {
  const [hovered, setHovered] = useState<number | null>(null);
  const { points, lowest, highest, mean, gaps } = series;
  const { places, line, dots, rules } = useMemo(() => drawing(series), [series]);
  const last = points.length - 1;
  const placeOf = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.round(Math.max(0, Math.min(1, (clientX - left) / width)) * (points.length - 1));
  };
  const figure = (at: number) => plainText(items[at] ?? null);
  const count = formatCount(points.length);
  const figures = {
    ...(!bare && { count }),
    min: figure(lowest),
    max: figure(highest),
    ...(!bare && { mean }),
    ...(gaps > 0 && { "not drawn": formatCount(gaps) }),
  };

  const readout = hovered === null ? "" : `${nameOf(hovered)}: ${figure(hovered)}`;
  const ticks = [...new Set(last > 3 ? [0, Math.round(last / 2), last] : [0, last])];
  return (
    <figure className="@container border-b px-4 pt-4 pb-2">
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5">
        <div
          aria-hidden
          className={`-my-1 flex max-w-40 flex-col justify-between text-right *:truncate ${AXIS}`}
        >
          <span>{figures.max}</span>
          <span>{figures.min}</span>
        </div>
        <div className="relative outline-offset-4 outline-accent has-focus-visible:outline-2">
          <svg
            {...PLOT}
            role="img"
            aria-label={`Line chart of ${count} numbers from ${figures.min} to ${figures.max}`}
            onPointerMove={(event) => setHovered(placeOf(event))}
            onPointerLeave={() => setHovered(null)}
            onPointerUp={(event) => onPick(placeOf(event))}
            className="h-28 w-full cursor-pointer overflow-visible fill-none stroke-accent *:[vector-effect:non-scaling-stroke]"
          >
            <path d="M0,0H100M0,50H100" className="stroke-line" />
            <path
              d={`M0,0V100H100${ticks.map((at) => `M${(100 * at) / last},100v3`).join("")}`}
              className="stroke-muted"
            />
            <path d={rules([...marks.keys()])} strokeDasharray="2 4" className="stroke-warn" />
            <path d={line} strokeWidth={1.5} />
            <path d={dots(points.length <= MAX_DOTS ? places : [])} strokeWidth={5} />
            <path
              data-marks={marks.size}
              d={dots([...marks.keys()])}
              strokeWidth={10}
              className="stroke-warn"
            />
            <path d={dots(hovered === null ? [] : [hovered])} strokeWidth={9} />
          </svg>
          <input
            type="range"
            aria-label="Point of the chart"
            aria-valuetext={readout}
            max={last}
            value={hovered ?? last}
            onFocus={() => setHovered(last)}
            onBlur={() => setHovered(null)}
            onChange={(event) => setHovered(Number(event.target.value))}
            onKeyDown={(event) => event.key === "Enter" && onPick(hovered ?? last)}
            className="sr-only"
          />
        </div>
        <div
          aria-hidden
          className={`col-start-2 flex justify-between gap-2 @max-lg:*:nth-2:not-last:hidden ${AXIS}`}
        >
          {ticks.map((at) => (
            <span key={at}>{nameOf(at)}</span>
          ))}
        </div>
      </div>
      <figcaption className="mt-2 flex flex-wrap gap-x-4 text-xs wrap-anywhere">
        {Object.entries(figures).map(([name, text]) => (
          <span key={name} className="text-muted">
            {name} <span className="font-mono text-ink">{text}</span>
          </span>
        ))}
        {/* A line of its own, so that pointing does not move what is below. */}
        <span className="min-h-lh basis-full truncate">
          <span className="font-mono">{readout}</span>{" "}
          <span className="text-warn">{hovered !== null && marks.get(hovered)}</span>
        </span>
      </figcaption>
    </figure>
  );
}
