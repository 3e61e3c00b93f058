"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { XcomCount, XcomPage } from "@/features/grid/page";
import { FILTER_PARAMS, VALUE_PARAMS } from "@/lib/airflow/filter";
import { formatCount } from "@/lib/text/format";
import { Button } from "../ui/button";
import { usePreferences } from "../ui/preferences";
import { useApi } from "../ui/use-api";
import { useShortcuts } from "../ui/use-shortcuts";
import { pickParams, useGridLocation } from "./grid-location";

const PAGE_SIZES = [25, 50, 100, 500];
const rounded = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });

function describe({ count, accuracy }: XcomCount): string {
  if (accuracy === "estimate") return `about ${rounded.format(count)} (estimate)`;
  return `${accuracy === "at_least" ? "at least " : ""}${formatCount(count)}`;
}

/** `query` is the one that `page` answers, which the address runs ahead of while the next page loads. */
export function Footer({ page, query, limit }: { page: XcomPage; query: URLSearchParams; limit: number }) {
  const { go } = useGridLocation();
  const [{ zone }] = usePreferences();
  const { rows, next, previous } = page;
  const allShown = !next && !query.has("cursor");
  const countable = !allShown && !VALUE_PARAMS.some((name) => query.has(name));
  const { data: total } = useApi<XcomCount>(
    countable ? `/api/xcoms/count?${pickParams(query, FILTER_PARAMS)}` : null,
    page,
  );
  useShortcuts({ "[": () => previous && go({ cursor: previous }), "]": () => next && go({ cursor: next }) });
  return (
    <div className="flex shrink-0 items-center gap-1.5 border-t px-3 py-1 text-xs text-muted">
      <p role="status" className="mr-auto truncate">
        {formatCount(rows.length)}
        {total && total.count >= rows.length && ` of ${describe(total)}`}{" "}
        {allShown && rows.length === 1 ? "XCom" : "XComs"}
        <span className="max-md:hidden">
          {query.has("sort") ? "" : " · newest run first"} · times in {zone}
        </span>
      </p>
      <select
        aria-label="Rows per page"
        value={limit}
        onChange={(event) => go({ limit: event.target.value })}
        className="field max-md:hidden"
      >
        {[...new Set([...PAGE_SIZES, limit])].map((size) => (
          <option key={size} value={size}>
            {size} rows
          </option>
        ))}
      </select>
      <Button disabled={!query.has("cursor")} onClick={() => go({})}>
        First
      </Button>
      <Button
        aria-label="Previous page"
        title="Previous page ([)"
        disabled={!previous}
        onClick={() => go({ cursor: previous })}
      >
        <ChevronLeft size={14} />
      </Button>
      <Button
        aria-label="Next page"
        title="Next page (])"
        disabled={!next}
        onClick={() => go({ cursor: next })}
      >
        <ChevronRight size={14} />
      </Button>
    </div>
  );
}
