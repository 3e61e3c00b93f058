import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { renderedFields, taskInstance, taskInstanceHistory, xcom } from "@/db/schema/airflow";
import type { TaskRef } from "@/lib/airflow/xcom";
import { jsonText } from "@/lib/values/json-text";
import type { Value } from "@/lib/values/tree";
import type { Run } from "./create-run";
import type { TaskDefinition } from "./definition";
import { type Attempt, runOperator } from "./operators";
import type { Stage } from "./stage";
import { openTaskLog } from "./task-log";
import { pullXcom, pushXcom } from "./xcoms";

/** Long enough for someone watching to see the task run. */
const TASK_MILLISECONDS = 500;

export interface TaskInstance {
  run: Run;
  task: TaskDefinition;
  ref: TaskRef;
  item: Value;
}

type TaskTable = typeof taskInstance | typeof xcom | typeof renderedFields;

const isTask = (table: TaskTable, { dagId, runId, taskId, mapIndex }: TaskRef) =>
  and(eq(table.dagId, dagId), eq(table.runId, runId), eq(table.taskId, taskId), eq(table.mapIndex, mapIndex));

export const updateTask = ({ db }: Stage, ref: TaskRef, values: Partial<typeof taskInstance.$inferInsert>) =>
  db.update(taskInstance).set(values).where(isTask(taskInstance, ref));

function prepareAttempt(stage: Stage, { run, task, ref, item }: TaskInstance, tryNumber: number): Attempt {
  const log = openTaskLog(stage, run.dag, ref, tryNumber);
  log.info("airflow.models.dagbag.BundleDagBag", `Filling up the DagBag from ${run.dag.fileloc}`);
  return {
    dag: run.dag,
    task,
    item,
    log,
    context: {
      params: run.params,
      runDate: new Date(run.date),
      tryNumber,
      filesDir: stage.filesDir,
      print(text) {
        for (const line of text.split("\n")) log.info("task.stdout", line);
      },
      push: (key, value) => pushXcom(stage, run, ref, key, value),
      pull: (args, fallback) => pullXcom(stage, ref, args, fallback),
    },
    async saveRenderedFields(fields) {
      await stage.db.insert(renderedFields).values({ ...ref, renderedFields: jsonText(fields) });
    },
  };
}

/** Moves a failed try to the history. Its XComs stay until the next try starts, as in Airflow. */
async function awaitRetry(stage: Stage, { task, ref }: TaskInstance): Promise<void> {
  const { db, clock } = stage;
  for (const { id, ...columns } of await db.select().from(taskInstance).where(isTask(taskInstance, ref))) {
    await db.insert(taskInstanceHistory).values({ ...columns, taskInstanceId: id, state: "failed" });
  }
  await updateTask(stage, ref, { id: randomUUID() });
  await clock.wait((task.retry_delay ?? 0) * 1000);
  await db.delete(xcom).where(isTask(xcom, ref));
  await db.delete(renderedFields).where(isTask(renderedFields, ref));
}

/** Tries a task until it succeeds or has no retry left. Resolves to the tasks to skip, or undefined on failure. */
export async function runTask(stage: Stage, instance: TaskInstance): Promise<string[] | undefined> {
  const { clock } = stage;
  for (let tryNumber = 1; ; tryNumber++) {
    const startDate = clock.now();
    await updateTask(stage, instance.ref, {
      state: "running",
      tryNumber,
      startDate,
      endDate: null,
      duration: null,
    });
    const attempt = prepareAttempt(stage, instance, tryNumber);
    await clock.wait(TASK_MILLISECONDS);
    const toSkip = await runOperator(attempt).catch((error) => void attempt.log.failure(error));

    const state = toSkip ? "success" : tryNumber > (instance.task.retries ?? 0) ? "failed" : "up_for_retry";
    const endDate = clock.now();
    const duration = (Date.parse(endDate) - Date.parse(startDate)) / 1000;
    await updateTask(stage, instance.ref, { state, endDate, duration });
    if (state !== "up_for_retry") return toSkip;
    await awaitRetry(stage, instance);
  }
}
