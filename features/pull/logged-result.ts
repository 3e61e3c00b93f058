import { setTimeout } from "node:timers/promises";
import type { TaskState } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { attempt } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { openTaskLog } from "../logs/open";
import { readWindow } from "../logs/window";

const RETURNED = "Done. Returned value was: ";
/** A log that comes from Airflow's API must not hold up an answer that can do without it. */
const PATIENCE_MS = 2000;

async function lastLines(context: Context, { dagId, runId }: RunRef, task: TaskState) {
  const { bytes } = await openTaskLog(context, { ...task, dagId, runId }, task.attemptId ?? undefined);
  return (await readWindow(bytes, {}, {}).finally(bytes.close)).lines;
}

/** What a Python task's function returned, going by the line that its operator logs. */
export async function loggedResult(context: Context, run: RunRef, task: TaskState) {
  const read = await Promise.race([
    attempt(() => lastLines(context, run, task)),
    setTimeout(PATIENCE_MS, undefined, { ref: false }),
  ]);
  const line = read?.ok ? read.value.findLast(({ message }) => message.startsWith(RETURNED)) : undefined;
  return line && (line.message === `${RETURNED}None` ? ("None" as const) : ("a value" as const));
}
