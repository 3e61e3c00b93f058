import type { DagDefinition } from "@/lib/airflow/definition";
import type { Reference, TaskState, XcomRow } from "@/lib/airflow/models";
import { RETURN_KEY, type RunRef, UNMAPPED } from "@/lib/airflow/xcom";
import { isAppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import type { Source } from "@/lib/source";
import type { StoredValue } from "@/lib/values/decode";
import { display } from "@/lib/values/display";
import { runMasker } from "../secrets/run-masker";
import { maskedValue } from "../value/masked-value";
import { INDEXES_PER_PAGE } from "./address";
import type { TaskAddress } from "./find";
import { findInstance } from "./find";
import { expandedItem, inputChoice } from "./inputs";
import { knownDag, unseenPulls } from "./known-dag";
import { maskedFields } from "./masked";
import type { TaskDetail, TaskInput } from "./models";

const MAX_OUTPUTS = 100;
const ROWS_PER_INPUT = 5;
const MAX_INPUTS_READ = 50;

type Instance = RunRef & TaskState;

/** Its result, or else its first key. */
async function firstOfEachIndex(
  source: Source,
  task: Instance,
  mapIndexes: number[],
): Promise<Map<number, XcomRow>> {
  const firsts = new Map<number, XcomRow>();
  const { dagId, taskId, iteration } = task;
  for (let key: string | undefined = RETURN_KEY, left = mapIndexes; left.length > 0; key = undefined) {
    const rows = await source.xcoms({
      dagId,
      runs: task,
      taskIds: [taskId],
      iteration,
      key,
      mapIndexes: left,
      limit: MAX_OUTPUTS,
    });
    for (const row of rows) if (!firsts.has(row.mapIndex)) firsts.set(row.mapIndex, row);
    if (!key && rows.length < MAX_OUTPUTS) break;
    left = left.filter((index) => !firsts.has(index));
  }
  return firsts;
}

async function indexPage(source: Source, task: Instance): Promise<TaskDetail["indexes"]> {
  if (task.mapIndex === UNMAPPED) return [];
  const { taskId, iteration } = task;
  const from = task.mapIndex - (task.mapIndex % INDEXES_PER_PAGE);
  const page = await source.tasks(task, {
    taskId,
    iteration,
    indexes: [from, from + INDEXES_PER_PAGE - 1],
    limit: INDEXES_PER_PAGE,
  });
  const rows = await firstOfEachIndex(
    source,
    task,
    page.map((one) => one.mapIndex),
  );
  return page.map(({ mapIndex, mapName, state }) => ({
    mapIndex,
    mapName,
    state,
    row: rows.get(mapIndex) ?? null,
  }));
}

async function inputOf(
  source: Source,
  task: Instance,
  definition: DagDefinition,
  reference: Reference,
): Promise<TaskInput> {
  const { taskId, key, call, elsewhere } = reference;
  if (taskId === null || key === null || elsewhere || reference.isComputed || call?.includePriorDates)
    return { ...reference, rows: null, more: false };
  const choice = inputChoice(definition, task, { taskId, key, call });
  const rows = await source.xcoms({ ...choice, limit: ROWS_PER_INPUT + 1 });
  const asCall = call ?? { taskIds: taskId, key, mapIndexes: choice.mapIndexes?.[0] };
  return {
    ...reference,
    call: asCall,
    rows: rows.slice(0, ROWS_PER_INPUT),
    more: rows.length > ROWS_PER_INPUT,
  };
}

/** A mapped producer's values are the items. Any other producer's one value holds them. */
async function withItem(context: Context, instance: Instance, input: TaskInput): Promise<TaskInput> {
  const [first] = input.rows ?? [];
  if (!input.indexed || !first || instance.mapIndex === UNMAPPED) return input;
  const { mapIndex } = instance;
  if (first.mapIndex !== UNMAPPED) {
    const choice = { taskIds: [first.taskId], key: first.key, iteration: first.iteration };
    const [row] = await context.source.xcoms({
      ...choice,
      dagId: instance.dagId,
      runs: instance,
      skip: mapIndex,
      limit: 1,
    });
    return row ? { ...input, received: { row, path: "", preview: row.preview } } : input;
  }
  const value = input.rows?.length === 1 ? await maskedValue(context, first) : undefined;
  const item = expandedItem(value, mapIndex);
  if (!item) return input;
  const received = { row: first, path: item.path, preview: display(item.value, { limit: 200 }) };
  return { ...input, received };
}

async function renderedFields(context: Context, run: RunRef, stored: StoredValue) {
  try {
    return maskedFields(stored, await runMasker(context, run));
  } catch (error) {
    if (!isAppError(error) || error.code !== "cannot_mask") throw error;
    return [
      { name: "Not shown", text: "The run has too many XComs to learn which secrets these fields may hold." },
    ];
  }
}

export async function taskDetail(context: Context, address: TaskAddress): Promise<TaskDetail> {
  const { source } = context;
  const [dag, instance] = await Promise.all([knownDag(source, address), findInstance(source, address)]);
  const [{ definition }, unseen] = [dag, unseenPulls(dag, address.taskId)];
  const { references = [], truncated: inputsIncomplete = false } = definition.get(address.taskId) ?? {};
  const inputs: TaskInput[] = references.map((reference) => ({ ...reference, rows: null, more: false }));
  if (!instance)
    return {
      instance: null,
      indexes: [],
      inputs,
      inputsIncomplete,
      source: dag.source,
      unseen,
      outputs: [],
      moreOutputs: false,
      rendered: null,
    };

  const task = { ...address, ...instance };
  for (const [at, reference] of references.slice(0, MAX_INPUTS_READ).entries())
    inputs[at] = await withItem(context, task, await inputOf(source, task, definition, reference));
  const { dagId, taskId, mapIndex, iteration } = task;
  const [indexes, outputs, stored] = await Promise.all([
    indexPage(source, task),
    source.xcoms({
      dagId,
      runs: task,
      taskIds: [taskId],
      mapIndexes: [mapIndex],
      iteration,
      limit: MAX_OUTPUTS + 1,
    }),
    source.renderedFields(task),
  ]);
  return {
    instance,
    indexes,
    inputs,
    inputsIncomplete,
    source: dag.source,
    unseen,
    outputs: outputs.slice(0, MAX_OUTPUTS),
    moreOutputs: outputs.length > MAX_OUTPUTS,
    rendered: stored ? await renderedFields(context, address, stored) : null,
  };
}
