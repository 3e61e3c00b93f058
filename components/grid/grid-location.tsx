"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { createContext, use, useMemo, useOptimistic, useTransition } from "react";
import { FILTER_PARAMS } from "@/lib/airflow/filter";
import { type ParamChanges, withParams } from "@/lib/url";

export interface GridLocation {
  /** Already holds a change that is still loading, so that quick changes build on each other. */
  params: URLSearchParams;
  pending: boolean;
  /** Starts from the first page unless the changes hold a cursor. */
  go(changes: ParamChanges): void;
  refresh(): void;
}

export const GridLocationContext = createContext<GridLocation | null>(null);

export const CLEAR_FILTERS: ParamChanges = Object.fromEntries(FILTER_PARAMS.map((name) => [name, null]));

export const pickParams = (params: URLSearchParams, names: string[]) =>
  new URLSearchParams([...params].filter(([name]) => names.includes(name)));

export function useGridLocationState(): GridLocation {
  const router = useRouter();
  const [query, setQuery] = useOptimistic(useSearchParams().toString());
  const [pending, startTransition] = useTransition();
  return useMemo(
    () => ({
      params: new URLSearchParams(query),
      pending,
      go: (changes) =>
        startTransition(() => {
          const href = withParams("/", { cursor: null, ...changes }, query);
          setQuery(href.slice("/?".length));
          router.push(href, { scroll: false });
        }),
      refresh: () => startTransition(() => router.refresh()),
    }),
    [query, pending, router, setQuery],
  );
}

export function useGridLocation(): GridLocation {
  const location = use(GridLocationContext);
  if (!location) throw new Error("useGridLocation needs a Grid around it.");
  return location;
}
