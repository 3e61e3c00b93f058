"use client";

import { useEffect, useRef, useState } from "react";
import type { CountStep } from "@/lib/airflow/storage";
import type { Problem } from "@/lib/errors";

type CountState = CountStep | { error: Problem };

const CUT_OFF: Problem = {
  code: "unreachable",
  message: "The count was cut off. Check that XCom Browser is still running, then try again.",
};

async function* steps(signal: AbortSignal): AsyncGenerator<CountState> {
  const { body } = await fetch("/api/storage/exact", { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
  // A refusal before the count began is plain JSON, with no line break.
  yield JSON.parse(rest);
}

/** Closing the request is what stops the count, so leaving the page stops it too. */
export function useExactCount() {
  const [state, setState] = useState<CountState>();
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  async function start() {
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ progress: 0, rows: 0 });
    try {
      for await (const step of steps(signal)) {
        if (signal.aborted) return;
        setState(step);
        if (!("progress" in step)) return;
      }
    } catch {
      if (!signal.aborted) setState({ error: CUT_OFF });
    }
  }

  function cancel() {
    running.current?.abort();
    setState(undefined);
  }

  return { state, start, cancel };
}
