"use client";

import { useState } from "react";
import type { CountStep } from "@/lib/airflow/storage";
import { AppError } from "@/lib/errors";
import type { Problem } from "@/lib/problem";
import { fetchOk, useSteps } from "../ui/use-api";

async function* steps(signal: AbortSignal): AsyncGenerator<CountStep> {
  const reader = (await fetchOk("/api/storage/exact", signal)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const step: CountStep | { error: Problem } = JSON.parse(line);
      if ("error" in step) throw new AppError(step.error.code, step.error.message);
      yield step;
      if ("report" in step) return;
    }
  }
  throw new AppError(
    "unreachable",
    "The count was cut off. Check that XCom Browser is still running, then try again.",
  );
}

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
