import { setTimeout } from "node:timers/promises";
import { readDag } from "@/db/read";
import { taskLogFacts } from "@/db/runs/tries";
import type { TaskState } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { attempt } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { openLog } from "../logs/open";
import { readWindow } from "../logs/window";

const RETURNED = "Done. Returned value was: ";
/** A log that comes from Airflow's API must not hold up an answer that can do without it. */
const PATIENCE_MS = 2000;

async function lastLines({ dagId, runId }: RunRef, task: TaskState) {
  const ref = { ...task, dagId, runId };
  const facts = await readDag(dagId, (db) => taskLogFacts(db, ref, task.attemptId ?? undefined), {
    logsOf: dagId,
  });
  const { bytes } = await openLog(facts, getConfig());
  return (await readWindow(bytes, {}, {}).finally(bytes.close)).lines;
}

/** What a Python task's function returned, going by the line that its operator logs. */
export async function loggedResult(run: RunRef, task: TaskState) {
  const read = await Promise.race([
    attempt(() => lastLines(run, task)),
    setTimeout(PATIENCE_MS, undefined, { ref: false }),
  ]);
  const line = read?.ok ? read.value.findLast(({ message }) => message.startsWith(RETURNED)) : undefined;
  return line && (line.message === `${RETURNED}None` ? ("None" as const) : ("a value" as const));
}
