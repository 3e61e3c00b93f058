import { z } from "zod";
import type { RunAddress } from "@/lib/links";
import { parseQuery, runIdParameter, wholeNumber, word } from "@/lib/operations/input";

const name = z.string().trim().max(250);
const whole = (least: number) => wholeNumber(least, 2 ** 31 - 1000);

export const runQuery = z.object({ dag: name, run: runIdParameter });
export const taskQuery = runQuery.extend({
  task: name,
  map: whole(-1).optional(),
  iteration: whole(0).optional(),
});

export type TaskAddress = RunAddress & { taskId: string };

export function parseRunQuery(params: URLSearchParams) {
  const { dag, run } = parseQuery(runQuery, params);
  return { dagId: dag, runId: run };
}

export function parseTaskQuery(params: URLSearchParams): TaskAddress {
  const { dag, run, task, map, iteration } = parseQuery(taskQuery, params);
  return { dagId: dag, runId: run, taskId: task, mapIndex: map, iteration };
}

export const RUN_STATES = ["failed", "running", "queued", "success"] as const;

export const runListQuery = z.object({
  dag: name.optional(),
  dag_has: name.optional(),
  state: word(RUN_STATES).optional(),
  cursor: whole(0).optional(),
  limit: wholeNumber(1, 500).default(50),
});
export type RunListRequest = z.output<typeof runListQuery>;

export const dagListQuery = z.object({ dag_has: name.optional(), dag_after: name.optional() });
export type DagListRequest = z.output<typeof dagListQuery>;
