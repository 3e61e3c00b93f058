import { z } from "zod";
import type { Param, TaskDefinition } from "@/lib/airflow/definition";
import { holds } from "@/lib/airflow/filter";
import type { Dag } from "@/lib/airflow/models";
import type { DagQuery, Source } from "@/lib/source";
import { field, isMapping, mapping, stringOf } from "@/lib/values/tree";
import type { Listing } from "./calls";
import { asPattern, type Calls, entry, exact, listOf, NO_ITEMS, orNull } from "./calls";
import { itemsIn } from "./walk";

const dagEntry = entry({
  dag_id: z.string(),
  description: orNull(z.string()),
  timetable_description: orNull(z.string()),
  is_paused: orNull(z.boolean()),
  is_stale: z.boolean().nullish(),
  is_active: z.boolean().nullish(),
}).transform(
  (dag): Dag => ({
    dagId: dag.dag_id,
    description: dag.description?.slice(0, 1000) ?? null,
    schedule: dag.timetable_description,
    isPaused: dag.is_paused ?? false,
    isStale: dag.is_stale ?? !dag.is_active,
  }),
);

async function dagListing(
  calls: Calls,
  { has, current }: Pick<DagQuery, "has" | "current">,
): Promise<Listing<Dag>> {
  const query = {
    [(await calls.since("3")) ? "exclude_stale" : "only_active"]: String(!!current),
    dag_id_pattern: asPattern(has ? [has] : []),
    order_by: "dag_id",
  };
  return {
    nameOf: (dag) => dag.dagId,
    page: async (offset, limit) =>
      (await calls.page("dags", dagEntry, { path: ["dags"], query: { ...query, offset, limit } })) ??
      NO_ITEMS,
  };
}

/** From a DAG's own address. */
async function ofDag<T>(calls: Calls, dagId: string, schema: z.ZodType<T>, ...below: string[]) {
  return (await calls.mayRead("dags", dagId))
    ? calls.get(schema, { path: ["dags", dagId, ...below] })
    : undefined;
}

export async function listDags(calls: Calls, query: DagQuery): Promise<Dag[]> {
  const { ids, has, after, current, limit } = query;
  const passes = ({ dagId, isStale }: Dag) => !(current && isStale) && (!has || holds(dagId, has));
  if (ids) {
    const named = await Promise.all(ids.toSorted().map((dagId) => ofDag(calls, dagId, dagEntry)));
    return named.flatMap((dag) => (dag && passes(dag) ? [dag] : [])).slice(0, limit);
  }
  // The order is that of Airflow's database, so `after` is looked for. Only if it is gone is it compared with.
  let [found, isPast]: [Dag[], boolean] = [[], after === undefined];
  for await (const { item: dag } of itemsIn(await dagListing(calls, query), { firstPage: limit })) {
    if (dag.dagId === after) [found, isPast] = [[], true];
    else if (passes(dag) && (isPast || dag.dagId > (after ?? "")) && (await calls.mayRead("dags", dag.dagId)))
      found.push(dag);
    if (isPast && found.length >= limit) break;
  }
  return found.slice(0, limit);
}

const taskList = entry({
  tasks: listOf(
    entry({
      task_id: z.string(),
      operator_name: orNull(z.string()),
      downstream_task_ids: listOf(z.string()).default([]),
    }),
  ),
});

/** `loops` has the loop around each task that is in one. */
export async function definitionOf(
  calls: Calls,
  dagId: string,
  loops: Map<string, string>,
): ReturnType<Source["definition"]> {
  const listed = await ofDag(calls, dagId, taskList, "tasks");
  const tasks = (listed?.tasks ?? []).map(
    (task): TaskDefinition => ({
      taskId: task.task_id,
      operator: task.operator_name,
      downstream: task.downstream_task_ids,
      references: [],
      truncated: false,
      // The API tells neither, and these rule nothing out.
      pushesResult: true,
      multipleOutputs: true,
      loop: loops.get(task.task_id) ?? null,
      mappedGroup: null,
    }),
  );
  return {
    definition: new Map(tasks.map((task) => [task.taskId, task])),
    source: listed ? "api" : "missing",
  };
}

export async function paramsOf(calls: Calls, dagId: string): Promise<Param[]> {
  const params = (await ofDag(calls, dagId, entry({ params: exact }), "details"))?.params;
  if (!isMapping(params)) return [];
  return params.items.map((param, at) => ({
    name: String(params.keys[at]),
    value: field(param, "value") ?? null,
    description: stringOf(field(param, "description")),
    schema: field(param, "schema") ?? mapping([], []),
  }));
}
