import { useEffect, useState } from "react";
import type { RunFlow } from "@/features/run/types";
import { runHasEnded } from "@/lib/airflow/run";
import type { Problem } from "@/lib/errors";
import { poll } from "@/lib/poll";
import { withParams } from "@/lib/url";
import { fetchApi } from "../ui/use-api";

/** An ended run is still watched, because its tasks can be cleared. */
const INTERVAL_MS = { running: 1000, ended: 15_000 };
/** A run that is slow to read is read less often, so that watching it never keeps the database busy. */
const REST_FACTOR = 10;

const intervalOf = (run: RunFlow) => (runHasEnded(run) ? INTERVAL_MS.ended : INTERVAL_MS.running);

/** The run as it changes. The object stays the same while nothing does. */
export function useLive(initial: RunFlow): { flow: RunFlow; error?: Problem } {
  const [flow, setFlow] = useState(initial);
  const [error, setError] = useState<Problem>();
  useEffect(() => {
    const url = withParams("/api/run/flow", { dag: initial.dagId, run: initial.runId });
    return poll(intervalOf(initial), async (stopped) => {
      if (document.hidden) return INTERVAL_MS.running;
      const started = performance.now();
      const answer = await fetchApi<RunFlow>(url, stopped);
      if (stopped.aborted) return 0;
      const rest = Math.min((performance.now() - started) * REST_FACTOR, 30_000);
      setError(answer.ok ? undefined : answer.error);
      if (answer.ok)
        setFlow((old) => (JSON.stringify(old) === JSON.stringify(answer.value) ? old : answer.value));
      return Math.max(answer.ok ? intervalOf(answer.value) : INTERVAL_MS.running, rest);
    });
  }, [initial]);
  return { flow, error };
}
