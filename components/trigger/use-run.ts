import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { type RunAnswer, runHasEnded } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import type { Problem } from "@/lib/errors";
import { poll } from "@/lib/poll";
import { withParams } from "@/lib/url";
import { fetchApi } from "../ui/use-api";

/** An ended run is still watched, because its tasks can be cleared. */
const INTERVAL_MS = { running: 1000, otherwise: 10_000 };
/** A run that ended this recently may have done so after the page was rendered. */
const JUST_ENDED_MS = 30_000;

/** Polls a run, and has the page's server components rendered again whenever it has changed. */
export function useRun({ dagId, runId }: RunRef): { run?: RunAnswer; error?: Problem } {
  const router = useRouter();
  const [state, setState] = useState<{ run?: RunAnswer; error?: Problem }>({});
  useEffect(() => {
    const url = withParams("/api/run", { dag: dagId, run: runId });
    let seen: string | undefined;
    return poll(0, async (stopped) => {
      if (document.hidden && seen) return INTERVAL_MS.running;
      const answer = await fetchApi<RunAnswer>(url, stopped);
      if (stopped.aborted) return 0;
      if (!answer.ok) {
        setState(({ run }) => ({ run, error: answer.error }));
        return INTERVAL_MS.otherwise;
      }
      const running = !runHasEnded(answer.value);
      const now = JSON.stringify(answer.value);
      const settled = !running && Date.now() - Date.parse(answer.value.endDate ?? "") > JUST_ENDED_MS;
      if (now !== seen && (seen || !settled)) router.refresh();
      seen = now;
      setState({ run: answer.value });
      return running ? INTERVAL_MS.running : INTERVAL_MS.otherwise;
    });
  }, [dagId, runId, router]);
  return state;
}
