import type { DagDefinition } from "@/lib/airflow/definition";
import type { TaskState } from "@/lib/airflow/models";
import type { PullCall } from "@/lib/airflow/pull-call";
import type { RunRef } from "@/lib/airflow/xcom";
import { asList } from "@/lib/pull/search";
import type { XcomChoice } from "@/lib/source";
import { toPointer } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { isContainer, sequence } from "@/lib/values/tree";

/** The XComs of its own run that an instance reads by a reference. */
export function inputChoice(
  definition: DagDefinition,
  task: RunRef & TaskState,
  { taskId, key, call }: { taskId: string; key: string; call?: PullCall },
): Omit<XcomChoice, "limit"> {
  const [producer, reader] = [definition.get(taskId), definition.get(task.taskId)];
  const shares = (group: "loop" | "mappedGroup") =>
    !!producer?.[group] && producer[group] === reader?.[group];
  // Airflow's API does not name mapped groups. A task that is mapped without being expanded is in one.
  const groupOf = (id: string) => id.slice(0, id.lastIndexOf(".") + 1);
  const sharesUnnamed =
    !reader?.mappedGroup &&
    task.mapIndex >= 0 &&
    reader?.arguments?.expanded.length === 0 &&
    groupOf(taskId) !== "" &&
    groupOf(taskId) === groupOf(task.taskId);
  return {
    dagId: task.dagId,
    runs: task,
    taskIds: [taskId],
    key,
    mapIndexes: call
      ? asList(call.mapIndexes)
      : shares("mappedGroup") || sharesUnnamed
        ? [task.mapIndex]
        : undefined,
    iteration: shares("loop") ? task.iteration : null,
  };
}

/** What one instance gets of the value that its task is mapped over. Of a dict, that is a key with its value. */
export function expandedItem(
  value: Value | undefined,
  mapIndex: number,
): { value: Value; path: string } | undefined {
  if (!isContainer(value) || mapIndex < 0 || mapIndex >= value.items.length) return undefined;
  const item = value.items[mapIndex] ?? null;
  return {
    value: value.kind === "mapping" ? sequence("tuple", [value.keys[mapIndex] ?? null, item]) : item,
    path: toPointer(value, [mapIndex]),
  };
}
