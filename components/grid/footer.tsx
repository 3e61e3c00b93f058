"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { FILTER_PARAMS, VALUE_PARAMS } from "@/features/grid/address";
import type { XcomCount } from "@/lib/airflow/models";
import { formatCount } from "@/lib/text/format";
import { pickParams } from "@/lib/url";
import { Button } from "../ui/button";
import { useInstance } from "../ui/instance";
import { usePreferences } from "../ui/preferences";
import { useApi } from "../ui/use-api";
import { useShortcuts } from "../ui/use-shortcuts";
import { useGridAddress } from "../xcom/use-grid-address";
import type { Listing } from "./use-listing";

const PAGE_SIZES = [25, 50, 100, 500];
const rounded = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });

function describe({ count, accuracy }: XcomCount): string {
  if (accuracy === "estimate") return `about ${rounded.format(count)} (estimate)`;
  return `${accuracy === "at_least" ? "at least " : ""}${formatCount(count)}`;
}

export function Footer({ page, query, limit }: Listing) {
  const { go } = useGridAddress();
  const [{ zone }] = usePreferences();
  const { rows, next, previous } = page;
  const allShown = !next && !query.has("cursor");
  const countable = useInstance().counts && !allShown && !VALUE_PARAMS.some((name) => query.has(name));
  const { data: total } = useApi("/api/xcoms/count", countable ? pickParams(query, FILTER_PARAMS) : null);
  // A link from elsewhere may hold a cursor without a number.
  const first = !previous ? 1 : Number(query.get("first")) || undefined;
  const back = () => previous && go({ cursor: previous, first: first && Math.max(first - limit, 1) });
  const on = () => next && go({ cursor: next, first: first && first + rows.length });
  const last = (first ?? 1) + rows.length - 1;
  const range = first ? `${formatCount(first)}–${formatCount(last)}` : `${formatCount(rows.length)} more`;
  useShortcuts({ "[": back, "]": on });
  return (
    <div className="flex shrink-0 items-center gap-1.5 border-t px-3 py-1 text-xs text-muted">
      <p role="status" className="mr-auto truncate">
        {allShown || rows.length === 0 ? formatCount(rows.length) : range}
        {total && total.count >= last && ` of ${describe(total)}`}{" "}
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
      <Button aria-label="Previous page" title="Previous page ([)" disabled={!previous} onClick={back}>
        <ChevronLeft size={14} />
      </Button>
      <Button aria-label="Next page" title="Next page (])" disabled={!next} onClick={on}>
        <ChevronRight size={14} />
      </Button>
    </div>
  );
}
