import { toPlace } from "@/db/xcoms/position";
import { encodeCursor } from "@/features/grid/cursor";
import type { ParamChanges } from "@/lib/url";
import type { Plan, RunPlan } from "./shapes";
import type { Site } from "./site";

/** Names and places in a filled database that scenarios ask for. */
export function landmarks({ runs, kinds }: Plan) {
  const at = (share: number) => runs[Math.floor((runs.length - 1) * share)] as RunPlan;
  const perDag = new Map<string, number>();
  for (const { dagId } of runs) perDag.set(dagId, (perDag.get(dagId) ?? 0) + 1);
  const bySize = [...perDag].filter(([dagId]) => /_\d+$/.test(dagId)).sort((a, b) => b[1] - a[1]);
  const named = (dagId: string) => runs.findLast((run) => run.dagId === dagId) as RunPlan;
  const largest = named(bySize[0]?.[0] ?? "");
  const xcomsOf = (run: RunPlan) =>
    (kinds[run.kind] ?? []).reduce((sum, task) => sum + (task.width || 1) * task.keys.length, 0);
  let depth = 0;
  const deep = runs.findLast((run) => {
    depth += xcomsOf(run);
    return depth > 500_000;
  });
  return {
    largest,
    small: named(bySize[Math.floor(bySize.length * 0.6)]?.[0] ?? ""),
    middle: at(0.5),
    mapped: named("backfill_partitions"),
    dump: named("nightly_dump"),
    /** About 500,000 rows in, or halfway through a smaller table. */
    deep: deep ?? at(0.5),
    depth,
    longAgo: {
      from: new Date(at(0.1).at * 1000).toISOString(),
      to: new Date((at(0.1).at + 3 * 3600) * 1000).toISOString(),
    },
  };
}

/** Grid addresses whose cost must not follow the size of the table. */
export function gridScenarios(plan: Plan): Record<string, ParamChanges> {
  const { largest, small, middle, mapped, deep, longAgo } = landmarks(plan);
  return {
    "First page": {},
    "A page 500,000 rows in": {
      cursor: encodeCursor({ backward: false, place: toPlace({ runPk: deep.pk }) }),
    },
    "Largest DAG": { dag: largest.dagId },
    "Small DAG": { dag: small.dagId },
    "Dormant DAG": { dag: "retired_report" },
    "Part of a DAG id": { dag_has: "RETIRED" },
    Run: { run: middle.runId },
    Task: { task: "load" },
    "Rare task": { task: "legacy_export" },
    Key: { key: "row_count" },
    "Rare key": { key: "legacy_watermark" },
    "No such DAG": { dag: "absent" },
    "No such task": { task: "absent" },
    "No such key": { key: "absent" },
    "Logical dates long ago": { logical_from: longAgo.from, logical_to: longAgo.to },
    "Run of 100,000 mapped XComs": { dag: mapped.dagId, run: mapped.runId },
  };
}

function suggestScenarios(plan: Plan): Record<string, ParamChanges> {
  const { largest } = landmarks(plan);
  return {
    "Suggest DAGs": { field: "dag", text: "daily" },
    "Suggest a dormant DAG": { field: "dag", text: "retired" },
    "Suggest a DAG's runs": { field: "run", dag: largest.dagId },
    "Suggest tasks": { field: "task", text: "legacy" },
    "Suggest tasks, first answer": { field: "task", text: "legacy", quick: 1 },
    "Suggest keys, first answer": { field: "key", text: "o", quick: 1 },
    "Suggest keys": { field: "key", text: "o" },
  };
}

/** Every request that should cost the same at any size, by API and by page. */
export async function flatRequests(site: Site): Promise<Record<string, { api?: string; page?: string }>> {
  const { largest, mapped } = landmarks(site.plan);
  const inRun = (run: RunPlan) => ({ dag: run.dagId, run: run.runId });
  const id = (await site.list({ ...inRun(largest), task: "load" })).rows[0]?.id;
  const history = {
    dag: largest.dagId,
    task: "load",
    key: site.shape === "typical" ? "return_value" : "row_count",
  };
  const both = (api: string, page: string, params: ParamChanges) => ({
    api: site.url(api, params),
    page: site.url(page, params),
  });
  return Object.fromEntries([
    ...Object.entries(gridScenarios(site.plan)).map(([name, params]) => [
      name,
      both("/api/xcoms", "/", params),
    ]),
    ...Object.entries(suggestScenarios(site.plan)).map(([name, params]) => [
      name,
      { api: site.url("/api/suggest", params) },
    ]),
    ["Value", { api: site.url(`/api/xcoms/${id}`), page: site.url("/", { xcom: id }) }],
    ["History", both("/api/history", "/history", history)],
    ["List of runs", { page: site.url("/runs") }],
    ["Run page", { page: site.url("/run", inRun(largest)) }],
    ["Run page, 100,000 mapped", { page: site.url("/run", inRun(mapped)) }],
  ]);
}

/** A recorded run, which every filled database keeps. */
export const FAILED = { dag: "dag_xcom", run: "empty_list" };
