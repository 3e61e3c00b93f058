import { z } from "zod";
import type { RegionAddress } from "@/lib/airflow/links";
import type { TaskState } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";
import type { TaskQuery } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import type { ParamChanges } from "@/lib/url";
import { runPath } from "../client";
import type { Page } from "./calls";
import { asPattern, type Calls, entry, instant, isAddressable, NO_ITEMS, orNull, PAGE_SIZE } from "./calls";
import { readRun } from "./runs";
import { firstItems } from "./walk";

/** Of one run. The API gives 100 in about a fifth of a second. */
export const MAX_INSTANCES = 2000;

export const regionFields = { region_id: z.string().nullish(), region_index: z.number().nullish() };

export const regionOf = (given: {
  region_id?: string | null;
  region_index?: number | null;
}): RegionAddress | null =>
  given.region_id ? { id: given.region_id, index: given.region_index ?? UNMAPPED } : null;

export interface Instance extends RunRef {
  task: TaskState;
  region: RegionAddress | null;
  loop?: string;
}

const instanceEntry = entry({
  ...regionFields,
  id: z.string().nullish(),
  dag_id: z.string(),
  dag_run_id: z.string(),
  task_id: z.string(),
  map_index: z.number(),
  rendered_map_index: orNull(z.string()),
  loop_iteration: entry({ loop_id: z.string(), iteration: z.number() }).nullish(),
  state: orNull(z.string()),
  try_number: z.number(),
  operator: orNull(z.string()),
  start_date: orNull(instant),
  end_date: orNull(instant),
});

async function instanceModel(calls: Calls): Promise<z.ZodType<Instance>> {
  const hasAttempts = await calls.since("3.4");
  return instanceEntry.transform((given) => {
    // Without a template, Airflow gives the index itself as its name.
    const name = given.rendered_map_index === String(given.map_index) ? null : given.rendered_map_index;
    return {
      dagId: given.dag_id,
      runId: given.dag_run_id,
      region: regionOf(given),
      loop: given.loop_iteration?.loop_id,
      task: {
        taskId: given.task_id,
        mapIndex: given.map_index,
        mapName: name && maskText(name, new Masker(calls.sensitiveNames)),
        iteration: given.loop_iteration?.iteration ?? null,
        attemptId: (hasAttempts && given.id) || null,
        state: given.state,
        tryNumber: given.try_number,
        operator: given.operator,
        startDate: given.start_date,
        endDate: given.end_date,
      },
    };
  });
}

const nameOf = ({ runId, task }: Instance) => `${runId} ${taskLabel(task)}`;
export const tasksPath = (run: RunRef) => [...runPath(run), "taskInstances"];

async function listed(
  calls: Calls,
  run: RunRef,
  filter: ParamChanges,
  limit: number,
): Promise<Page<Instance>> {
  if (!isAddressable(run.runId) || !(await calls.mayRead("dags", run.dagId))) return NO_ITEMS;
  const model = await instanceModel(calls);
  const pageOf = (path: string[], more: ParamChanges) =>
    calls.page("task_instances", model, { path, query: { ...filter, ...more } });
  const page = async (offset: number, limit: number) => {
    const own = await pageOf(tasksPath(run), { offset, limit });
    const due = !own && (await calls.since("3")) && (await readRun(calls, run))?.run.runAfter;
    if (!due) return own ?? NO_ITEMS;
    // A DAG that has lost its definition is not found by name.
    const narrowing = { run_after_gte: due, run_after_lte: due, dag_id_pattern: asPattern([run.dagId]) };
    return (await pageOf(tasksPath({ dagId: "~", runId: "~" }), { ...narrowing, offset, limit })) ?? NO_ITEMS;
  };
  const first = await page(0, Math.min(limit, PAGE_SIZE));
  // A loop's last iteration comes first here, and could be anywhere in Airflow's order.
  const wanted = filter.task_id && first.items.some(({ loop }) => loop) ? MAX_INSTANCES : limit;
  const { items, total } = await firstItems({ page, nameOf }, wanted, first);
  return { items: items.filter(({ dagId, runId }) => dagId === run.dagId && runId === run.runId), total };
}

/** Before 3.1 no list is filtered by map index. A mapped task's own list has each index at that offset. */
async function byOffset(
  calls: Calls,
  run: RunRef,
  taskId: string,
  indexes: number[] | undefined,
  limit: number,
) {
  if (!isAddressable(run.runId) || !(await calls.mayRead("dags", run.dagId))) return [];
  const [model, path] = [await instanceModel(calls), [...tasksPath(run), taskId]];
  const one = (index: number) => calls.get(model, { path: index === UNMAPPED ? path : [...path, index] });
  const [from, to] = indexes ? [Math.min(...indexes), Math.max(...indexes)] : [0, limit - 1];
  if (indexes && (indexes.length === 1 || from < 0 || to - from >= 10 * indexes.length))
    return (await Promise.all(indexes.map(one))).flatMap((instance) => instance ?? []);
  const page = async (offset: number, limit: number) => {
    const query = { offset: from + offset, limit };
    const { items, total } =
      (await calls.page("task_instances", model, { path: [...path, "listMapped"], query })) ?? NO_ITEMS;
    return { items, total: total - from };
  };
  const { items } = await firstItems({ page, nameOf }, to - from + 1);
  return items.length > 0 || indexes ? items : [(await one(UNMAPPED)) ?? []].flat();
}

/** One task's instances, or those at some map indexes, by index with the last iteration first. */
export async function instancesOf(
  calls: Calls,
  run: RunRef,
  taskId: string,
  indexes?: number[],
  limit = MAX_INSTANCES,
) {
  if (!isAddressable(taskId) || indexes?.length === 0) return [];
  const found = (await calls.since("3.1"))
    ? (await listed(calls, run, { task_id: taskId, map_index: indexes?.map(String) }, limit)).items
    : await byOffset(calls, run, taskId, indexes, limit);
  return found
    .filter(({ task }) => indexes?.includes(task.mapIndex) ?? true)
    .sort(({ task: a }, { task: b }) => (b.iteration ?? 0) - (a.iteration ?? 0) || a.mapIndex - b.mapIndex);
}

/** On Airflow 3 the lowest map indexes come first, so a list that is cut still has every task. */
export const instancesInRun = (calls: Calls, run: RunRef) => listed(calls, run, {}, MAX_INSTANCES);

export async function loopsOf(calls: Calls, run: RunRef): Promise<Map<string, string>> {
  if (!(await calls.since("3.4"))) return new Map();
  const { items } = await listed(calls, run, { map_index: ["-1", "0"] }, MAX_INSTANCES);
  return new Map(items.flatMap(({ task, loop }) => (loop ? [[task.taskId, loop]] : [])));
}

const byStart = (a: TaskState, b: TaskState) =>
  compare(!a.startDate, !b.startDate) ||
  compare(a.startDate, b.startDate) ||
  compare(a.taskId, b.taskId) ||
  compare(a.iteration, b.iteration) ||
  a.mapIndex - b.mapIndex;

export async function listTasks(calls: Calls, run: RunRef, query: TaskQuery): Promise<TaskState[]> {
  const { taskId, indexes: range, iteration, state, limit } = query;
  if (taskId === undefined)
    return (await listed(calls, run, { state }, Math.min(limit, MAX_INSTANCES))).items
      .map(({ task }) => task)
      .sort(byStart);
  const indexes = range && Array.from({ length: range[1] - range[0] + 1 }, (_, at) => range[0] + at);
  return (await instancesOf(calls, run, taskId, indexes, limit))
    .map(({ task }) => task)
    .filter((task) => typeof iteration !== "number" || task.iteration === iteration)
    .slice(0, limit);
}
