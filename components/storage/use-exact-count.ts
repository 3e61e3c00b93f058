"use client";

import { useState } from "react";
import type { CountStep } from "@/lib/airflow/storage";
import { fetchLines } from "../ui/json-lines";
import { useSteps } from "../ui/use-api";

const steps = (signal: AbortSignal) =>
  fetchLines<CountStep>("/api/storage/exact", signal, (step) => "report" in step);

/** Closing the request is what stops the count, so leaving the page stops it too. */
export function useExactCount() {
  const [started, setStarted] = useState<number>();
  const [{ data, error }] = useSteps(started ? ["exact count", started] : null, steps);
  return {
    state: started && !error ? (data ?? { progress: 0, rows: 0 }) : undefined,
    error,
    start: () => setStarted(performance.now()),
    cancel: () => setStarted(undefined),
  };
}
