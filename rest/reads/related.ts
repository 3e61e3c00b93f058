import { z } from "zod";
import { TRIGGER_KEY } from "@/lib/airflow/internal-keys";
import type { Run, XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import type { AssetEvent } from "@/lib/source";
import { MAX_ASSET_EVENTS } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import { mapping } from "@/lib/values/tree";
import { runPath } from "../client";
import { type Calls, entry, exact, instant, listOf, PAGE_SIZE } from "./calls";
import { chooseXcoms } from "./choose";
import { readRun, runEntry, runName } from "./runs";

/** Each is a call. */
const MAX_RUNS_UNDER_WAY = 15;

const eventEntry = entry({
  uri: z.string().nullish(),
  dataset_uri: z.string().nullish(),
  timestamp: instant,
  extra: exact,
  source_dag_id: z.string().nullish(),
  source_run_id: z.string().nullish(),
  source_task_id: z.string().nullish(),
  created_dagruns: listOf(
    entry({ dag_id: z.string(), run_id: z.string().optional(), dag_run_id: z.string().optional() }),
  ),
}).transform(
  (given): AssetEvent => ({
    uri: given.uri ?? given.dataset_uri ?? "",
    timestamp: given.timestamp,
    extra: given.extra ?? mapping([], []),
    source: given.source_dag_id
      ? { dagId: given.source_dag_id, runId: given.source_run_id ?? "", taskId: given.source_task_id ?? "" }
      : null,
    started: given.created_dagruns.map((run) => ({
      dagId: run.dag_id,
      runId: run.run_id ?? run.dag_run_id ?? "",
    })),
  }),
);

export async function assetEventsOf(
  calls: Calls,
  run: RunRef,
  which: "received" | "sent",
): Promise<AssetEvent[]> {
  if (!(await calls.mayRead("dags", run.dagId))) return [];
  const [noun, name] = (await calls.since("3")) ? ["asset", "Asset"] : ["dataset", "Dataset"];
  const request =
    which === "received"
      ? { path: [...runPath(run), `upstream${name}Events`] }
      : {
          path: [`${noun}s`, "events"],
          query: { source_dag_id: run.dagId, source_run_id: run.runId, limit: MAX_ASSET_EVENTS },
        };
  const page = await calls.page(`${noun}_events`, eventEntry, {
    ...request,
    needs: `Reading ${noun} events needs read on ${name}s.`,
  });
  return (page?.items ?? []).sort((a, b) => compare(a.timestamp, b.timestamp)).slice(0, MAX_ASSET_EVENTS);
}

export async function triggersAround(calls: Calls, run: Run): Promise<XcomRow[]> {
  const own = await readRun(calls, run);
  if (!own?.mayBeTriggered) return [];
  const [made, latest] = [own.queuedAt ?? run.runAfter, run.runAfter].sort();
  const query = { start_date_lte: run.startDate ?? latest, order_by: "-id", limit: MAX_RUNS_UNDER_WAY };
  const pages = await Promise.all(
    [{ end_date_gte: made }, { state: "running" }].map((still) =>
      calls.page("dag_runs", runEntry, { path: ["dags", "~", "dagRuns"], query: { ...query, ...still } }),
    ),
  );
  const runs = new Map(pages.flatMap((page) => page?.items ?? []).map((one) => [runName(one.run), one.run]));
  runs.delete(runName(run));
  const pushed = [...runs.values()].map((other) =>
    chooseXcoms(calls, { dagId: other.dagId, runs: other, key: TRIGGER_KEY, limit: PAGE_SIZE }),
  );
  return (await Promise.all(pushed)).flat();
}
