import type { Run } from "@/lib/airflow/models";
import { runHasEnded } from "@/lib/airflow/run";
import type { RunFlow } from "./models";

export const MAX_COUNTED_XCOMS = 999;
export const INDEXES_PER_PAGE = 50;
export const RUN_STATES = ["failed", "running", "queued", "success"] as const;
export const RUN_LIST_PARAMS = ["dag", "dag_has", "state", "cursor", "limit"] as const;

/** An ended run is still watched, because its tasks can be cleared. */
export const watchIntervalMs = (run?: Run) => (run && runHasEnded(run) ? 10_000 : 1000);

export const hasFailure = ({ state, tasks }: RunFlow) =>
  state === "failed" || tasks.some(({ states }) => states[0]?.state === "failed");
