import type { z } from "zod";
import { exactly } from "@/lib/airflow/filter";
import type { TaskState } from "@/lib/airflow/models";
import { noSuchRun } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import type { RunAddress } from "@/lib/links";
import { idParameter, runInput, runRefOf, wholeNumber } from "@/lib/operations/input";
import type { CountedRun, Source, TaskQuery } from "@/lib/source";

const index = (least: number) => wholeNumber(least, 2 ** 31 - 1000).optional();

export const taskInput = runInput.extend({ task: idParameter, map: index(UNMAPPED), iteration: index(0) });

export type TaskAddress = RunAddress & { taskId: string };

export function taskAddressOf(input: z.output<typeof taskInput>): TaskAddress {
  return { ...runRefOf(input), taskId: input.task, mapIndex: input.map, iteration: input.iteration };
}

export async function findRun(
  source: Source,
  { dagId, runId }: RunRef,
  countUpTo?: number,
): Promise<CountedRun | undefined> {
  return (await source.runs({ dag: exactly(dagId), runId, limit: 1, countUpTo })).rows[0];
}

export async function requireRun(source: Source, ref: RunRef, countUpTo?: number): Promise<CountedRun> {
  const run = await findRun(source, ref, countUpTo);
  if (!run) throw noSuchRun(ref);
  return run;
}

/** The instance that an address names. What it leaves out is the first map index and the last iteration. */
export async function findInstance(source: Source, address: TaskAddress): Promise<TaskState | undefined> {
  const { taskId, mapIndex = UNMAPPED, iteration } = address;
  const first = async (indexes?: TaskQuery["indexes"]) =>
    (await source.tasks(address, { taskId, iteration, indexes, limit: 1 }))[0];
  const index = Math.max(mapIndex, 0);
  return (await first([index, index])) ?? (mapIndex < 0 ? first() : undefined);
}
