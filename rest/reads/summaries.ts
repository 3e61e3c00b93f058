/** A run task by task. The API counts nothing, so it is done here. */

import type { TaskState, TaskSummary } from "@/lib/airflow/models";
import { KEY_PREVIEW_LENGTH, KEYS_PER_TASK, RANGES_PER_TASK, urgency } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { groupsOf } from "@/lib/groups";
import type { Source } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import type { Calls } from "./calls";
import type { Entry } from "./entries";
import { entriesOrSample } from "./entries";
import { instancesInRun, MAX_INSTANCES } from "./instances";
import { rowsOf } from "./rows";

const MAX_XCOMS = 2000;
const MAX_PREVIEWS = 100;

function gapsOf(held: Entry[], lastIndex: number): [number, number][] {
  const edges = [-1, ...held.map(({ mapIndex }) => mapIndex).sort((a, b) => a - b), lastIndex + 1];
  return edges
    .slice(1)
    .map((next, at): [number, number] => [(edges[at] ?? 0) + 1, next - 1])
    .filter(([from, to]) => from <= to)
    .slice(0, RANGES_PER_TASK);
}

function summaryOf(taskId: string, instances: TaskState[], entries: Entry[], isWhole: boolean): TaskSummary {
  const iterations = instances.flatMap(({ iteration }) => iteration ?? []);
  const lastIndex = Math.max(...instances.map(({ mapIndex }) => mapIndex));
  const keys = [...groupsOf(entries, ({ key }) => key)].sort(
    ([a, ofA], [b, ofB]) =>
      compare(a !== RETURN_KEY, b !== RETURN_KEY) || ofB.length - ofA.length || compare(a, b),
  );
  const [key, held = []] = keys[0] ?? [];
  const hasGaps = isWhole && key !== undefined && held.length < instances.length;
  return {
    taskId,
    operator: instances.find(({ operator }) => operator)?.operator ?? null,
    states: [...groupsOf(instances, ({ state }) => state)]
      .map(([state, { length: count }]) => ({ state, count }))
      .sort((a, b) => urgency(a.state) - urgency(b.state)),
    instances: instances.length,
    lastIndex,
    iterations:
      iterations.length > 0 ? { first: Math.min(...iterations), last: Math.max(...iterations) } : null,
    tryNumber: Math.max(...instances.map(({ tryNumber }) => tryNumber)),
    keys: keys.slice(0, KEYS_PER_TASK).map(([key, pushed]) => ({
      key,
      count: pushed.length,
      lastIndex: Math.max(...pushed.map(({ region, mapIndex }) => region?.index ?? mapIndex)),
    })),
    keyCount: keys.length,
    ...(hasGaps && {
      gaps: {
        key,
        count: instances.length - held.length,
        ranges: iterations.length > 0 ? [] : gapsOf(held, lastIndex),
      },
    }),
  };
}

export async function taskSummaries(calls: Calls, run: RunRef): ReturnType<Source["taskSummaries"]> {
  const [{ items, total }, { entries, left }] = await Promise.all([
    instancesInRun(calls, run),
    entriesOrSample(calls, run, {}, MAX_XCOMS),
  ]);
  const tasksCut = total > MAX_INSTANCES || left !== "none";
  const pushed = groupsOf(entries, ({ taskId }) => taskId);
  const tasks = [
    ...groupsOf(
      items.map(({ task }) => task),
      ({ taskId }) => taskId,
    ),
  ]
    .sort(([a], [b]) => compare(a, b))
    .map(([taskId, instances]) => summaryOf(taskId, instances, pushed.get(taskId) ?? [], !tasksCut));

  const single = new Map(tasks.filter(({ instances }) => instances === 1).map((task) => [task.taskId, task]));
  const summaryAt = ({ taskId, key }: Pick<Entry, "taskId" | "key">) =>
    single.get(taskId)?.keys.find((one) => one.key === key);
  for (const row of await rowsOf(calls, entries.filter(summaryAt).slice(0, MAX_PREVIEWS)))
    Object.assign(summaryAt(row) ?? {}, { preview: row.preview.slice(0, KEY_PREVIEW_LENGTH) });
  return { tasks, tasksCut };
}
