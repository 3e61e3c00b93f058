import { useEffect, useState } from "react";
import type { Problem } from "@/lib/errors";
import type { RunFlow } from "@/lib/flow/types";
import { withParams } from "@/lib/url";
import { fetchApi } from "../ui/use-api";

/** An ended run is still watched, because its tasks can be cleared. */
const INTERVAL_MS = { running: 1000, ended: 15_000 };
/** A run that is slow to read is read less often, so that watching it never keeps the database busy. */
const REST_FACTOR = 10;

const intervalOf = ({ state }: RunFlow) =>
  INTERVAL_MS[state === "success" || state === "failed" ? "ended" : "running"];

/** The run as it changes. The object stays the same while nothing does. */
export function useLive(initial: RunFlow): { flow: RunFlow; error?: Problem } {
  const [flow, setFlow] = useState(initial);
  const [error, setError] = useState<Problem>();
  useEffect(() => {
    const left = new AbortController();
    let timer = setTimeout(poll, intervalOf(initial));
    async function poll() {
      const started = performance.now();
      const url = withParams("/api/run/flow", { dag: initial.dagId, run: initial.runId });
      const answer = document.hidden ? undefined : await fetchApi<RunFlow>(url, left.signal);
      if (left.signal.aborted) return;
      const interval = answer?.ok ? intervalOf(answer.value) : INTERVAL_MS.running;
      timer = setTimeout(
        poll,
        Math.max(interval, Math.min((performance.now() - started) * REST_FACTOR, 30_000)),
      );
      if (!answer) return;
      setError(answer.ok ? undefined : answer.error);
      if (answer.ok)
        setFlow((old) => (JSON.stringify(old) === JSON.stringify(answer.value) ? old : answer.value));
    }
    return () => {
      left.abort();
      clearTimeout(timer);
    };
  }, [initial]);
  return { flow, error };
}
