import { sql } from "drizzle-orm";
import { runDefinition } from "@/db/definitions/stored";
import type { DagDefinition } from "@/db/definitions/tasks";
import { type Db, readDag } from "@/db/read";
import { isRun } from "@/db/runs/facts";
import { findInstance, indexesBetween, instancesOf } from "@/db/runs/instances";
import { storedRenderedFields } from "@/db/runs/rendered-fields";
import { nthXcom, xcomRows, xcomsOfRun } from "@/db/runs/xcoms";
import { chosen } from "@/db/xcoms/rows";
import type { TaskState } from "@/lib/airflow/run";
import { RETURN_KEY, type RunRef, UNMAPPED } from "@/lib/airflow/xcom";
import { asList } from "@/lib/pull/search";
import { display } from "@/lib/values/display";
import { toPointer } from "@/lib/values/path";
import { isContainer, sequence } from "@/lib/values/tree";
import { runMasker } from "../secrets/run-masker";
import { maskedValue } from "../value/masked-value";
import { maskedFields } from "./masked";
import type { TaskAddress } from "./request";
import { INDEXES_PER_PAGE, type Reference, type TaskDetail, type TaskInput } from "./types";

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
  return page.map(({ mapIndex, mapName, state }) => ({
    mapIndex,
    mapName,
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

/** A mapped producer's values are the items. Any other producer's one value holds them. */
async function withItem(run: RunRef, instance: TaskState | null, input: TaskInput): Promise<TaskInput> {
  const [first] = input.rows ?? [];
  if (!input.indexed || !first || !instance || instance.mapIndex === UNMAPPED) return input;
  const { mapIndex } = instance;
  if (first.mapIndex !== UNMAPPED) {
    const choice = { taskIds: [first.taskId], key: first.key, iteration: first.iteration };
    const row = await readDag(run.dagId, (db) => nthXcom(db, run, choice, mapIndex));
    return row ? { ...input, received: { row, path: "", preview: row.preview } } : input;
  }
  const value = input.rows?.length === 1 ? await maskedValue(first) : undefined;
  if (!isContainer(value) || mapIndex >= value.items.length) return input;
  const item = value.items[mapIndex] ?? null;
  // Mapping over a dict gives each instance a key and its value.
  const given = value.kind === "mapping" ? sequence("tuple", [value.keys[mapIndex] ?? null, item]) : item;
  const received = {
    row: first,
    path: toPointer(value, [mapIndex]),
    preview: display(given, { limit: 200 }),
  };
  return { ...input, received };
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
  const inputs = await Promise.all(detail.inputs.map((input) => withItem(address, detail.instance, input)));
  return { ...detail, inputs, rendered: stored ? maskedFields(stored, await runMasker(address)) : null };
}
