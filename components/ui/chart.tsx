"use client";

import { type PointerEvent, useMemo, useState } from "react";
import { formatCount } from "@/lib/text/format";
import { plainText } from "@/lib/values/display";
import { placesToDraw, type Series } from "@/lib/values/series";
import type { Value } from "@/lib/values/tree";

const STRETCHES = 300;
const MAX_DOTS = 60;

/** A line through a list of numbers. The figures beside it are the items' own digits, except for the mean. */
export function Chart({
  series,
  items,
  nameOf = (at) => `item ${at}`,
  bare = false,
  onPick,
}: {
  series: Series;
  items: Value[];
  /** What to call the point under the pointer. */
  nameOf?(index: number): string;
  /** Leaves out the count and mean, which say nothing of a running total. */
  bare?: boolean;
  onPick(index: number): void;
}) {
  const [hovered, setHovered] = useState<number | null>(null);
  const { points, lowest, highest, mean, gaps } = series;
  const places = useMemo(() => placesToDraw(series, STRETCHES), [series]);
  // Halved, so that the span of two extreme floats does not overflow.
  const half = (at: number) => (points[at] ?? Number.NaN) / 2;
  const span = half(highest) - half(lowest);
  const x = (at: number) => (100 * at) / (points.length - 1);
  const y = (at: number) => (span ? 100 - 100 * ((half(at) - half(lowest)) / span) : 50);
  const present = (at?: number) => at !== undefined && !Number.isNaN(points[at]);
  const line = places.map((at, step) =>
    present(at) ? `${present(places[step - 1]) ? "L" : "M"}${x(at)},${y(at)}` : "",
  );
  const dots = (chosen: number[]) =>
    chosen
      .filter(present)
      .map((at) => `M${x(at)},${y(at)}h0`)
      .join("");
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

  return (
    <figure className="border-b px-4 pt-4 pb-2">
      <svg
        role="img"
        aria-label={`Line chart of ${count} numbers from ${figures.min} to ${figures.max}`}
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        strokeLinecap="round"
        strokeLinejoin="round"
        onPointerMove={(event) => setHovered(placeOf(event))}
        onPointerLeave={() => setHovered(null)}
        onPointerUp={(event) => onPick(placeOf(event))}
        className="h-28 w-full overflow-visible fill-none stroke-accent *:[vector-effect:non-scaling-stroke]"
      >
        <path d="M0,0H100M0,100H100" className="stroke-line" />
        <path d={line.join("")} strokeWidth={1.5} />
        <path d={dots(points.length <= MAX_DOTS ? places : [])} strokeWidth={5} />
        <path d={dots(hovered === null ? [] : [hovered])} strokeWidth={9} />
      </svg>
      <figcaption className="mt-3 flex flex-wrap gap-x-4 text-xs wrap-anywhere">
        {Object.entries(figures).map(([name, text]) => (
          <span key={name} className="text-muted">
            {name} <span className="font-mono text-ink">{text}</span>
          </span>
        ))}
        {/* A line of its own, so that pointing does not move what is below. */}
        <span className="min-h-lh basis-full truncate text-muted">
          {hovered !== null && nameOf(hovered)}{" "}
          <span className="font-mono text-ink">{hovered !== null && figure(hovered)}</span>
        </span>
      </figcaption>
    </figure>
  );
}
