import { z } from "zod";
import { xcomModel } from "@/lib/airflow/models";
import { pullCallModel } from "@/lib/airflow/pull-call";

const finding = z.object({
  code: z.enum([
    "refused",
    "empty_list",
    "no_task_named",
    "no_such_run",
    "no_such_task",
    "task_near_miss",
    "group_prefix",
    "key_near_miss",
    "no_such_key",
    "other_key",
    "other_task",
    "no_such_index",
    "index_gaps",
    "pushed_none",
    "returned_none",
    "no_result",
    "branch",
    "placeholder",
    "key_as_dag_id",
    "subscript",
    "own_push",
    "push_disabled",
    "skipped",
    "failed",
    "not_finished",
    "own_result",
    "erased_by_retry",
    "elsewhere",
    "not_upstream",
    "pushed_later",
    "default_ignored",
  ]),
  message: z.string(),
  fix: z
    .object({ call: z.string(), returns: z.string() })
    .optional()
    .describe("A call that has been resolved, and what it returns"),
});
export type Finding = z.output<typeof finding>;

const returned = z.object({
  shape: z.enum(["scalar", "list", "error"]),
  text: z.string().describe("One line, after any subscripts"),
  items: z
    .array(z.object({ row: xcomModel.nullable(), text: z.string() }))
    .describe("`row` is null where None or the default stands in"),
  cut: z.boolean().describe("There are more items than these"),
  lazy: z.boolean(),
  ordered: z.boolean(),
});
export type Returned = z.output<typeof returned>;

export const pullModel = z.object({
  rows: z.array(xcomModel).describe("The XComs that the call reads, in the order it returns them"),
  reason: z.string(),
  findings: z.array(finding),
  returns: returned,
  whenItRan: returned
    .nullable()
    .describe("Without what was pushed after the caller ended, if that changes it"),
  call: z.string(),
  arguments: pullCallModel,
  version: z.object({
    number: z.string(),
    source: z.enum(["api", "demo", "chosen", "inferred"]),
    range: z.string().optional().describe("The releases that an inferred version stands for"),
  }),
});
export type PullAnswer = z.output<typeof pullModel>;
export type AirflowVersion = PullAnswer["version"];
