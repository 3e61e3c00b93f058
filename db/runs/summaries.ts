/** A run task by task. The database does the counting, so a task of 100,000 indexes comes back as a few rows. */

import { eq, type SQL, sql } from "drizzle-orm";
import type { TaskSummary } from "@/lib/airflow/models";
import {
  KEY_PREVIEW_LENGTH,
  KEYS_PER_TASK,
  RANGES_PER_TASK,
  urgency,
  withoutInstances,
} from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { anyOf, integer, nullable, num, text } from "../fields";
import type { Db } from "../read";
import { tries } from "../schema/relations";
import { fromEachSource } from "../xcoms/conditions";
import { isRun, triesOfRun } from "./facts";
import { type Narrowing, selectXcoms, xcomsIn } from "./xcoms";

const MAX_GROUPS = 10_000;
const MAX_GAPPED_TASKS = 200;
const MAX_PREVIEWS = 600;
type Tasks = Map<string, TaskSummary>;

const coordinates = (db: Db, run: RunRef, choice?: Narrowing): SQL =>
  fromEachSource(
    db,
    (source) => sql`select ${source.taskId} as task_id, ${source.key} as xcom_key, ${source.slot} as slot
      ${xcomsIn(db, source, isRun(run), choice)}`,
  );

async function taskStates(db: Db, run: RunRef) {
  const groups = await db.select(
    {
      taskId: text(tries.taskId),
      state: nullable(text(tries.state)),
      count: num(sql`count(*)`),
      operator: nullable(text(sql`max(${tries.operator})`)),
      lastIndex: num(sql`max(${tries.mapIndex})`),
      first: nullable(num(sql`min(${tries.iteration})`)),
      last: num(sql`max(${tries.iteration})`),
      tryNumber: num(sql`max(${tries.tryNumber})`),
    },
    sql`${triesOfRun(db, run)} group by ${tries.taskId}, ${tries.state}
      order by ${tries.taskId}, ${tries.state} limit ${integer(MAX_GROUPS)}`,
  );
  const tasks: Tasks = new Map();
  for (const { taskId, state, count, operator, lastIndex, first, last, tryNumber } of groups) {
    const task = tasks.get(taskId) ?? withoutInstances(taskId);
    const seen = task.iterations ?? { first: first ?? 0, last };
    tasks.set(taskId, {
      ...task,
      operator,
      states: [...task.states, { state, count }].sort((a, b) => urgency(a.state) - urgency(b.state)),
      instances: task.instances + count,
      lastIndex: Math.max(task.lastIndex, lastIndex),
      iterations:
        first === null
          ? task.iterations
          : { first: Math.min(seen.first, first), last: Math.max(seen.last, last) },
      tryNumber: Math.max(task.tryNumber, tryNumber),
    });
  }
  return { tasks, tasksCut: groups.length === MAX_GROUPS };
}

async function addKeys(db: Db, run: RunRef, tasks: Tasks) {
  const keys = await db.select(
    {
      taskId: text(sql`task_id`),
      keyCount: num(sql`key_count`),
      key: text(sql`xcom_key`),
      count: num(sql`pushes`),
      lastIndex: num(sql`last_slot`),
    },
    sql`from (
        select task_id, xcom_key, count(*) as pushes, max(slot) as last_slot,
          count(*) over (partition by task_id) as key_count,
          row_number() over (partition by task_id order by xcom_key = ${RETURN_KEY} desc, count(*) desc, xcom_key) as place
        from ${coordinates(db, run)} pushed group by task_id, xcom_key
      ) ranked where place <= ${integer(KEYS_PER_TASK)} order by task_id, place limit ${integer(MAX_GROUPS * KEYS_PER_TASK)}`,
  );
  for (const { taskId, keyCount, ...key } of keys) {
    const task = tasks.get(taskId);
    if (task) Object.assign(task, { keyCount, keys: [...task.keys, key] });
  }
}

const hasKey = (pairs: { taskId: string; key: string }[]): Narrowing => ({
  taskIds: [...new Set(pairs.map(({ taskId }) => taskId))],
  also: (source) =>
    anyOf(...pairs.map(({ taskId, key }) => sql`${eq(source.taskId, taskId)} and ${eq(source.key, key)}`)),
});

async function addGaps(db: Db, run: RunRef, tasks: Tasks) {
  const gapped = [...tasks.values()].flatMap((task) => {
    const [first] = task.keys;
    if (!first || first.count >= task.instances) return [];
    task.gaps = { key: first.key, count: task.instances - first.count, ranges: [] };
    // In a loop an index names several instances, so there the gaps are only counted.
    return task.iterations
      ? []
      : [{ ...first, taskId: task.taskId, ranges: task.gaps.ranges, end: task.lastIndex }];
  });
  const located = gapped.slice(0, MAX_GAPPED_TASKS);
  if (located.length === 0) return;
  const inner = await db.select(
    { taskId: text(sql`task_id`), from: num(sql`earlier + 1`), to: num(sql`slot - 1`) },
    sql`from (
        select task_id, earlier, slot, row_number() over (partition by task_id order by slot) as place from (
          select task_id, slot, lag(slot, 1, -1) over (partition by task_id order by slot) as earlier
          from ${coordinates(db, run, hasKey(located))} pushed
        ) steps where slot > earlier + 1
      ) gaps where place <= ${integer(RANGES_PER_TASK)} order by slot`,
  );
  for (const { taskId, from, to } of inner) tasks.get(taskId)?.gaps?.ranges.push([from, to]);
  for (const { ranges, lastIndex, end } of located) {
    if (ranges.length < RANGES_PER_TASK && lastIndex < end) ranges.push([lastIndex + 1, end]);
  }
}

async function addPreviews(db: Db, run: RunRef, tasks: Tasks) {
  const single = [...tasks.values()].filter(({ instances }) => instances === 1);
  const pairs = single
    .flatMap(({ taskId, keys }) => keys.map(({ key }) => ({ taskId, key })))
    .slice(0, MAX_PREVIEWS);
  if (pairs.length === 0) return;
  for (const { taskId, key, preview } of await selectXcoms(db, {
    dagId: run.dagId,
    runs: run,
    ...hasKey(pairs),
    limit: pairs.length,
  })) {
    const summary = tasks.get(taskId)?.keys.find((one) => one.key === key);
    if (summary) summary.preview = preview.slice(0, KEY_PREVIEW_LENGTH);
  }
}

export async function taskSummaries(
  db: Db,
  run: RunRef,
): Promise<{ tasks: TaskSummary[]; tasksCut: boolean }> {
  const { tasks, tasksCut } = await taskStates(db, run);
  for (const add of [addKeys, addGaps, addPreviews]) await add(db, run, tasks);
  return { tasks: [...tasks.values()], tasksCut };
}
