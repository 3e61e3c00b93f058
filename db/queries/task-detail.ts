import { sql } from "drizzle-orm";
import type { DagDefinition } from "@/lib/flow/definition";
import { maskedFields } from "@/lib/flow/masked";
import type { TaskAddress } from "@/lib/flow/request";
import { INDEXES_PER_PAGE, type Reference, type TaskDetail, type TaskInput } from "@/lib/flow/types";
import { asList } from "@/lib/pull/search";
import type { TaskState } from "@/lib/run";
import { RETURN_KEY, type RunRef, UNMAPPED } from "@/lib/xcom";
import { type Db, readDag } from "../read";
import { isRun } from "../runs/facts";
import { findInstance, indexesBetween, instancesOf } from "../runs/instances";
import { storedRenderedFields } from "../runs/rendered-fields";
import { xcomRows, xcomsOfRun } from "../runs/xcoms";
import { chosen } from "../xcoms/rows";
import { runDefinition } from "./run-definition";
import { runMasker } from "./run-masker";

const MAX_OUTPUTS = 100;
const ROWS_PER_INPUT = 5;
const MAX_INPUTS_READ = 50;

type Instance = RunRef & TaskState;

async function indexPage(db: Db, task: Instance): Promise<TaskDetail["indexes"]> {
  if (task.mapIndex === UNMAPPED) return [];
  const from = task.mapIndex - (task.mapIndex % INDEXES_PER_PAGE);
  const page = await instancesOf(
    db,
    task,
    INDEXES_PER_PAGE,
    indexesBetween(db, from, from + INDEXES_PER_PAGE - 1),
  );
  const choice = {
    taskIds: [task.taskId],
    iteration: task.iteration,
    mapIndexes: page.map((one) => one.mapIndex),
  };
  // Every index's first XCom sorts before any index's second, so the limit leaves none out.
  const place = sql`row_number() over (partition by ${chosen.slot} order by ${chosen.key} = ${RETURN_KEY} desc, ${chosen.key})`;
  const rows = await xcomRows(db, isRun(task), choice, page.length, [place]);
  return page.map(({ mapIndex, state }) => ({
    mapIndex,
    state,
    row: rows.find((row) => row.mapIndex === mapIndex) ?? null,
  }));
}

async function inputOf(
  db: Db,
  task: Instance,
  definition: DagDefinition,
  reference: Reference,
): Promise<TaskInput> {
  const { taskId, key, via, call, elsewhere } = reference;
  if (
    taskId === null ||
    key === null ||
    elsewhere ||
    (via === "template" && (!call || call.includePriorDates))
  )
    return { ...reference, rows: null, more: false };
  const shares = (group: "loop" | "mappedGroup") =>
    !!definition.get(taskId)?.[group] &&
    definition.get(taskId)?.[group] === definition.get(task.taskId)?.[group];
  const choice = {
    taskIds: [taskId],
    key,
    mapIndexes: call ? asList(call.mapIndexes) : shares("mappedGroup") ? [task.mapIndex] : undefined,
    iteration: shares("loop") ? task.iteration : null,
  };
  const rows = await xcomsOfRun(db, task, choice, ROWS_PER_INPUT + 1);
  const asCall = call ?? { taskIds: taskId, key, mapIndexes: choice.mapIndexes?.[0] };
  return {
    ...reference,
    call: asCall,
    rows: rows.slice(0, ROWS_PER_INPUT),
    more: rows.length > ROWS_PER_INPUT,
  };
}

export async function taskDetail(address: TaskAddress): Promise<TaskDetail> {
  const { definition } = await runDefinition(address);
  const { references = [], truncated = false } = definition.get(address.taskId) ?? {};
  const { stored, ...detail } = await readDag(address.dagId, async (db) => {
    const instance = await findInstance(db, address);
    const inputs: TaskInput[] = references.map((reference) => ({ ...reference, rows: null, more: false }));
    const defined = { inputs, inputsIncomplete: truncated };
    if (!instance)
      return { ...defined, instance: null, indexes: [], outputs: [], moreOutputs: false, stored: undefined };

    const task = { ...address, ...instance };
    for (const [at, reference] of references.slice(0, MAX_INPUTS_READ).entries())
      inputs[at] = await inputOf(db, task, definition, reference);
    const own = { taskIds: [task.taskId], mapIndexes: [task.mapIndex], iteration: task.iteration };
    const outputs = await xcomsOfRun(db, task, own, MAX_OUTPUTS + 1);
    return {
      ...defined,
      instance,
      indexes: await indexPage(db, task),
      outputs: outputs.slice(0, MAX_OUTPUTS),
      moreOutputs: outputs.length > MAX_OUTPUTS,
      stored: await storedRenderedFields(db, task),
    };
  });
  return { ...detail, rendered: stored ? maskedFields(stored, await runMasker(address)) : null };
}
