import { and, eq, inArray, isNull, or, type SQL } from "drizzle-orm";
import { dagRun, taskInstance } from "@/db/schema/airflow";
import { type TaskRef, UNMAPPED } from "@/lib/airflow/xcom";
import { itemsOf } from "../dags/python";
import { newTaskInstance, type Run } from "./create-run";
import type { TaskDefinition } from "./definition";
import { runTask, type TaskInstance, updateTask } from "./run-task";
import type { Stage } from "./stage";
import { pullXcom } from "./xcoms";

const QUEUED_MILLISECONDS = 300;

const refOf = ({ dagId, runId }: Run, task: TaskDefinition, mapIndex = UNMAPPED): TaskRef => ({
  dagId,
  runId,
  taskId: task.task_id,
  mapIndex,
});

/** A mapped task's placeholder becomes index 0, and the other indexes join it. */
async function expand(stage: Stage, run: Run, task: TaskDefinition): Promise<TaskInstance[]> {
  const ref = refOf(run, task);
  const input = "input" in task.body ? task.body.input : undefined;
  if (!input?.expandAs) return [{ run, task, ref, item: null }];

  const items = itemsOf(await pullXcom(stage, ref, { taskIds: input.taskId, mapIndexes: null }));
  await updateTask(stage, ref, { mapIndex: 0 });
  const others = items.slice(1).map((_, index) => newTaskInstance(run, task, index + 1));
  if (others.length > 0) await stage.db.insert(taskInstance).values(others);
  return items.map((item, mapIndex) => ({ run, task, item, ref: refOf(run, task, mapIndex) }));
}

/** Runs the tasks one after another, under Airflow's default trigger rule. */
export async function executeRun(stage: Stage, run: Run): Promise<void> {
  const { db, clock } = stage;
  const updateRun = (values: Partial<typeof dagRun.$inferInsert>) =>
    db.update(dagRun).set(values).where(eq(dagRun.id, run.pk));
  const failed = new Set<string>();
  const skipped = new Set<string>();
  const passOver = (task: TaskDefinition, state: string) => {
    const now = clock.now();
    return updateTask(stage, refOf(run, task), { state, startDate: now, endDate: now });
  };

  await clock.wait(QUEUED_MILLISECONDS);
  await updateRun({ state: "running", startDate: clock.now() });
  for (const task of run.dag.tasks) {
    if (task.upstream.some((id) => failed.has(id))) {
      failed.add(task.task_id);
      await passOver(task, "upstream_failed");
    } else if ([task.task_id, ...task.upstream].some((id) => skipped.has(id))) {
      skipped.add(task.task_id);
      await passOver(task, "skipped");
    } else {
      for (const instance of await expand(stage, run, task)) {
        const toSkip = await runTask(stage, instance);
        if (!toSkip) failed.add(task.task_id);
        for (const id of toSkip ?? []) skipped.add(id);
      }
    }
  }
  await updateRun({ state: failed.size > 0 ? "failed" : "success", endDate: clock.now() });
}

/** Fails unfinished runs that nothing will go on with, and their unfinished tasks. */
export async function failUnfinishedRuns({ db, clock }: Stage, which?: SQL): Promise<void> {
  const failure = { state: "failed", endDate: clock.now() };
  await db.transaction(async (tx) => {
    const runs = await tx
      .update(dagRun)
      .set(failure)
      .where(and(inArray(dagRun.state, ["queued", "running"]), which))
      .returning({ dagId: dagRun.dagId, runId: dagRun.runId });
    const { dagId, runId, state } = taskInstance;
    for (const run of runs) {
      const inRun = and(eq(dagId, run.dagId), eq(runId, run.runId));
      const started = or(eq(state, "running"), eq(state, "up_for_retry"));
      await tx.update(taskInstance).set(failure).where(and(inRun, started));
      await tx
        .update(taskInstance)
        .set({ state: "skipped" })
        .where(and(inRun, isNull(state)));
    }
  });
}
