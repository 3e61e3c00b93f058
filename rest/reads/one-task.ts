/** What is asked about one task instance: its tries, its rendered fields, and how to write its XComs. */

import { z } from "zod";
import { regionQuery } from "@/lib/airflow/links";
import type { Run, TaskState } from "@/lib/airflow/models";
import { noSuchRun, runHasEnded } from "@/lib/airflow/run";
import { listTries, noSuchTask, theOneInstance } from "@/lib/airflow/tries";
import type { RunRef, TaskRef } from "@/lib/airflow/xcom";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import type { Source, TaskTries, WriteTarget } from "@/lib/source";
import type { StoredValue } from "@/lib/values/decode";
import { jsonText } from "@/lib/values/json-text";
import { field, itemsOf } from "@/lib/values/tree";
import type { ApiRequest } from "../client";
import { runPath } from "../client";
import { type Calls, entry, exact, NO_ITEMS, orNull } from "./calls";
import { encodeId } from "./entries";
import type { Instance } from "./instances";
import { instancesOf, tasksPath } from "./instances";
import { readRun, runsByDue } from "./runs";

const tryEntry = entry({ id: z.string().nullish(), try_number: z.number(), state: orNull(z.string()) });

const at = (calls: Calls, task: TaskRef) => instancesOf(calls, task, task.taskId, [task.mapIndex]);

function addressOf({ task, region, ...run }: Instance, ...below: string[]): ApiRequest {
  const index = task.mapIndex === UNMAPPED ? [] : [task.mapIndex];
  return {
    path: [...tasksPath(run), task.taskId, ...index, ...below],
    query: region ? regionQuery(region) : {},
  };
}

async function earlierTries(calls: Calls, instance: Instance) {
  const { task } = instance;
  if (task.tryNumber < 2 || !(await calls.since("2.10"))) return [];
  const { items } = (await calls.page("task_instances", tryEntry, addressOf(instance, "tries"))) ?? NO_ITEMS;
  return items.map(({ id, try_number: number, state }) => ({
    number,
    state,
    attemptId: (task.attemptId && id) || null,
  }));
}

export async function triesOf(calls: Calls, ref: TaskRef, attemptId?: string): Promise<TaskTries> {
  const [found, instances] = await Promise.all([readRun(calls, ref), at(calls, ref)]);
  if (!found) throw noSuchRun(ref);
  const isNamed = (one: { attemptId: string | null }) =>
    !attemptId || one.attemptId === null || one.attemptId === attemptId;
  const instance = instances.length > 1 ? instances.find(({ task }) => isNamed(task)) : instances[0];
  if (!instance) throw noSuchTask(ref, instances.length > 0);
  const { task, region, loop } = instance;
  const earlier = await earlierTries(calls, instance);
  const namedTry = isNamed(task) ? undefined : earlier.find(isNamed)?.number;
  if (!isNamed(task) && namedTry === undefined) throw noSuchTask(ref, true);
  return {
    task: ref,
    state: task.state,
    tries: listTries([...earlier, { ...task, number: task.tryNumber }], !(await calls.since("2.10"))),
    namedTry,
    region,
    templates: [],
    // Which folder a loop's log is in depends on how often it was cleared. No file is there, so the API is asked.
    loopPosition: loop ? "pass=unknown" : "",
    logicalDate: found.run.logicalDate ?? found.run.runAfter,
    intervalStart: found.intervalStart,
    intervalEnd: found.intervalEnd,
    madeByDagsTest: found.run.isTest,
  };
}

export async function renderedFieldsOf(
  calls: Calls,
  wanted: RunRef & TaskState,
): Promise<StoredValue | undefined> {
  const instance = (await at(calls, wanted)).find(({ task }) => task.iteration === wanted.iteration);
  // Airflow 3.1 leaves them out of its lists.
  const rendered =
    instance && (await calls.get(entry({ rendered_fields: exact }), addressOf(instance)))?.rendered_fields;
  return itemsOf(rendered).length > 0 ? { bytes: Buffer.from(jsonText(rendered ?? null)) } : undefined;
}

/** Only a run that has ended names its results, so for one that has not, the last good run is asked. */
async function givesResult(calls: Calls, run: Run, taskId: string): Promise<boolean> {
  const ended = runHasEnded(run)
    ? run
    : (await runsByDue(calls, { dagId: run.dagId, state: "success", limit: 1 })).rows[0];
  const request = ended && {
    path: [...runPath(ended), "wait"],
    query: { interval: 1 },
    accept: "application/x-ndjson",
  };
  const outcome = request && (await calls.get(entry({ results: exact }), request));
  return field(outcome?.results, taskId) !== undefined;
}

export async function writeTarget(
  calls: Calls,
  wanted: Parameters<Source["writeTarget"]>[0],
): Promise<WriteTarget> {
  const { dagId, runId, taskId, mapIndex, key, iteration } = wanted;
  const [found, instances] = await Promise.all([readRun(calls, wanted), at(calls, wanted)]);
  const { region, loop } = theOneInstance(
    wanted,
    instances.filter(({ task }) => iteration === null || task.iteration === iteration),
  );
  if (!found) throw noSuchRun(wanted);
  const place = { dagId, runId, taskId, mapIndex, key };
  return {
    address: { ...place, region: loop && region ? region : undefined },
    run: found.run,
    id: encodeId({ ...place, region }),
    isRunResult:
      key === RETURN_KEY &&
      !loop &&
      (await calls.since("3.3")) &&
      (await givesResult(calls, found.run, taskId)),
  };
}
