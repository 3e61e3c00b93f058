"use client";

import { useEffect, useState } from "react";
import type { Outcome, Problem } from "@/lib/errors";

const UNREACHABLE: Problem = {
  code: "unreachable",
  message: "XCom Browser did not answer. Check that it is still running, then try again.",
};

/** Never throws. After an abort its answer is to be ignored. */
export async function fetchApi<T>(url: string, signal?: AbortSignal): Promise<Outcome<T>> {
  try {
    const response = await fetch(url, { signal });
    const body = await response.json();
    return response.ok ? { ok: true, value: body } : { ok: false, error: body.error ?? UNREACHABLE };
  } catch {
    return { ok: false, error: UNREACHABLE };
  }
}

export interface ApiState<T> {
  data?: T;
  error?: Problem;
  loading: boolean;
}

/** Loads `url`, again whenever it or `version` changes. Data of an earlier URL is never returned. */
export function useApi<T>(url: string | null, version?: unknown): ApiState<T> {
  const [answer, setAnswer] = useState<{ url: string; outcome: Outcome<T> }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `version` exists to cause a reload
  useEffect(() => {
    if (url === null) return;
    const left = new AbortController();
    fetchApi<T>(url, left.signal).then((outcome) => left.signal.aborted || setAnswer({ url, outcome }));
    return () => left.abort();
  }, [url, version]);
  if (answer?.url !== url) return { loading: url !== null };
  return answer.outcome.ok
    ? { data: answer.outcome.value, loading: false }
    : { error: answer.outcome.error, loading: false };
}
