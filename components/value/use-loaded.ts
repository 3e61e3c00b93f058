"use client";

import { useEffect, useState } from "react";
import { isAppError, type Problem } from "@/lib/errors";

const INTERRUPTED: Problem = {
  code: "unreachable",
  message: "The value did not arrive. Check that XCom Browser is still running, then try again.",
};

export type Loader<T> = (signal: AbortSignal, show: (early: T) => void) => Promise<T>;

/** Runs `load`, and again whenever it changes. The result of an earlier one is never returned. */
export function useLoaded<T>(load: Loader<T> | null): { data?: T; error?: Problem } {
  const [answer, setAnswer] = useState<{ load: Loader<T>; data?: T; error?: Problem }>();
  useEffect(() => {
    if (!load) return;
    const left = new AbortController();
    const show = (data: T) => left.signal.aborted || setAnswer({ load, data });
    load(left.signal, show).then(show, (error) => {
      if (!left.signal.aborted) setAnswer({ load, error: isAppError(error) ? error : INTERRUPTED });
    });
    return () => left.abort();
  }, [load]);
  return answer?.load === load ? answer : {};
}
