import { z } from "zod";
import { taskModel } from "@/lib/airflow/models";

const exception = z.object({
  type: z.string().describe("Without its module"),
  message: z.string().describe("Masked"),
});

const frame = z
  .object({
    file: z.string(),
    line: z.number(),
    function: z.string().nullable(),
    text: z.string().nullable().describe("The source line, where it is known"),
  })
  .nullable()
  .describe("The deepest in the user's own code");

const suspect = z.object({
  kind: z.enum(["field_removed", "type", "empty", "number", "value", "field_added", "conf", "code", "item"]),
  message: z.string().describe("A lead, not a proof. Names are between backticks"),
  named: z.boolean().describe("The exception names it"),
  taskId: z.string().optional().describe("With `key` and `path`, the input that it is in"),
  key: z.string().optional(),
  path: z.string().optional().describe("A JSON Pointer"),
  href: z.string().describe("The page with its evidence"),
});
export type Suspect = z.output<typeof suspect>;

const instance = taskModel.pick({ mapIndex: true, mapName: true, iteration: true, attemptId: true });

const failedTask = z.object({
  taskId: z.string(),
  ...instance.shape,
  exception: exception.nullable(),
  frame,
  causes: z.array(exception.extend({ frame })).describe("The exceptions that led to it"),
  exitCode: z.number().nullable().describe("Of a command that failed"),
  output: z.array(z.string()).describe("What a command, or a task without an exception, printed last"),
  known: z.string().nullable().describe("What is known where there is no exception"),
  log: z.object({ try: z.number(), line: z.number() }).nullable().describe("Where in the log, by offset"),
  instances: z
    .array(
      instance.extend({
        item: z.string().nullable().describe("What it was mapped over, masked"),
        message: z.string().nullable(),
      }),
    )
    .describe("Of a mapped task, those that failed in this way. The rest is about the first"),
  lastSuccess: z.string().nullable().describe("The last earlier run in which the task succeeded"),
  suspects: z.array(suspect).describe("The likeliest first"),
  verdict: z.string(),
  unchecked: z.array(z.string()).describe("What could not be compared"),
  airflowLink: z.string().nullable(),
});
export type FailedTask = z.output<typeof failedTask>;

export const failureModel = z.object({
  dagId: z.string(),
  runId: z.string(),
  state: z.string(),
  summary: z.string(),
  tasks: z
    .array(failedTask)
    .describe("Those that failed by themselves. A mapped task is there once for each kind of exception"),
  followers: z
    .array(z.object({ taskId: z.string(), state: z.string() }))
    .describe("Those that failed, or did not run, downstream of them"),
  leftOut: z.array(z.string()),
});
export type Failure = z.output<typeof failureModel>;
