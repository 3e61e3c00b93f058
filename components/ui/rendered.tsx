"use client";

import { dehydrate, HydrationBoundary, QueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useMemo } from "react";
import type { Preloaded } from "@/features/api/server";
import type { AppError } from "@/lib/errors";
import { keyOf } from "./use-api";

/** Long enough for the page to start using it. */
const UNUSED_MS = 10_000;

/** Going back shows a page's first answers again. Their age is what has them renewed. */
const arrivals = new WeakMap<Preloaded[], number>();

/** Hands the answers that the server rendered with to the components that ask for them. */
export function Rendered({ answers, children }: { answers: Preloaded[]; children: ReactNode }) {
  const state = useMemo(() => {
    const updatedAt = arrivals.get(answers) ?? Date.now();
    arrivals.set(answers, updatedAt);
    const client = new QueryClient();
    for (const [url, outcome] of answers) {
      const query = client.getQueryCache().build(client, { queryKey: keyOf(url) });
      if (outcome.ok) query.setData(outcome.value, { updatedAt, manual: true });
      else query.setState({ status: "error", error: outcome.error as AppError, errorUpdatedAt: updatedAt });
    }
    return dehydrate(client, { shouldDehydrateQuery: () => true });
  }, [answers]);
  return (
    <HydrationBoundary state={state} options={{ defaultOptions: { queries: { gcTime: UNUSED_MS } } }}>
      {children}
    </HydrationBoundary>
  );
}
