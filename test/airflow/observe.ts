import { readFile } from "node:fs/promises";
import path from "node:path";
import { sql } from "drizzle-orm";
import { allOf, bytes, nullable, num, text } from "@/db/fields";
import { dagRun } from "@/db/schema/airflow";
import { tries } from "@/db/schema/relations";
import { type RunRef, UNMAPPED } from "@/lib/airflow/xcom";
import { parseRecords } from "@/lib/logs/parse";
import { decodeValue } from "@/lib/values/decode";
import { display } from "@/lib/values/display";
import type { Value } from "@/lib/values/tree";
import { context, read } from "../support/context";

/** What a run did, in a form that can be compared between the demo and Airflow 3. */
export interface ObservedRun {
  state: string;
  /** By task, map index and try. */
  tries: Record<string, { state: string | null; printed: string[] }>;
  /** Of the current tries, by task, map index and key. */
  xcoms: Record<string, string>;
}

/** What differs between any two runs: a temporary file's name. */
const steady = (text: string) => text.replace(/[^\s"]*readings-\w+\.json/, "<file>");

/** What the task printed, its command's output, and the last line of its traceback. */
async function printedBy(run: RunRef, taskId: string, mapIndex: number, tryNumber: number) {
  if (tryNumber === 0) return [];
  const folders = [`dag_id=${run.dagId}`, `run_id=${run.runId}`, `task_id=${taskId}`];
  if (mapIndex !== UNMAPPED) folders.push(`map_index=${mapIndex}`);
  const log = await readFile(
    path.join(context().settings.logsDir ?? "", ...folders, `attempt=${tryNumber}.log`),
  );
  return parseRecords(log).flatMap(({ message, origin = "", chatter }) => {
    if (message.startsWith("Task failed with exception")) return message.split("\n").slice(-1);
    return !chatter && /task\.stdout|logging_mixin|subprocess/i.test(origin) ? [message] : [];
  });
}

/** Reads a run from the database and log folder that the product is configured with. */
export async function observeRun(run: RunRef, arrange = (value: Value) => value): Promise<ObservedRun> {
  const isRun = sql`${dagRun.dagId} = ${run.dagId} and ${dagRun.runId} = ${run.runId}`;
  return read(async (db) => {
    const [found] = await db.select({ state: text(dagRun.state) }, sql`from ${dagRun} where ${isRun}`);
    const observed: ObservedRun = { state: found?.state ?? "missing", tries: {}, xcoms: {} };

    const allTries = await db.select(
      {
        taskId: text(tries.taskId),
        mapIndex: num(tries.mapIndex),
        tryNumber: num(tries.tryNumber),
        state: nullable(text(tries.state)),
      },
      sql`from ${db.layout.tries} where ${tries.dagId} = ${run.dagId} and ${tries.runId} = ${run.runId}`,
    );
    for (const { taskId, mapIndex, tryNumber, state } of allTries) {
      const printed = await printedBy(run, taskId, mapIndex, tryNumber);
      observed.tries[`${taskId}[${mapIndex}] try ${tryNumber}`] = { state, printed };
    }

    for (const source of db.layout.xcomSources) {
      const { taskId, mapIndex, key, value } = source;
      const rows = await db.select(
        {
          taskId: text(taskId),
          mapIndex: num(mapIndex),
          key: text(key),
          bytes: bytes(db.values.bytes(value)),
        },
        sql`from ${sql.join([dagRun, ...source.tables], sql`, `)}
          where ${allOf(isRun, source.inRun, source.joined, source.ofCurrentTry)}`,
      );
      for (const row of rows) {
        observed.xcoms[`${row.taskId}[${row.mapIndex}] ${row.key}`] = steady(
          display(arrange(decodeValue(row))),
        );
      }
    }
    return observed;
  });
}
