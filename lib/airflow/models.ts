import { z } from "zod";
import { pullCallModel } from "./pull-call";

/** ISO 8601 in UTC, with microseconds. */
export const instant = z.string().meta({ format: "date-time" });

const runRef = { dagId: z.string(), runId: z.string() };

const instance = {
  taskId: z.string(),
  mapIndex: z.number().describe("-1 unless the task is mapped"),
  mapName: z.string().nullable().describe("What `map_index_template` calls that index"),
  iteration: z.number().nullable().describe("In a loop of Airflow 3.4"),
  attemptId: z.string().nullable().describe("The try's id, from Airflow 3.4 on"),
};

export const dagModel = z.object({
  dagId: z.string(),
  description: z.string().nullable(),
  schedule: z.string().nullable().describe("In words"),
  isPaused: z.boolean(),
  isStale: z.boolean().describe("Its file is gone"),
});
export type Dag = z.output<typeof dagModel>;

export const runModel = z.object({
  ...runRef,
  runNumber: z.number().describe("Grows with each run that Airflow creates"),
  state: z.string(),
  runType: z.string(),
  isTest: z.boolean().describe("It was made by `airflow dags test`"),
  logicalDate: instant.nullable(),
  runAfter: instant.describe("When it was due"),
  startDate: instant.nullable(),
  endDate: instant.nullable(),
});
export type Run = z.output<typeof runModel>;

/** The current try of a task. */
export const taskModel = z.object({
  ...instance,
  state: z.string().nullable().describe("Null until the scheduler gives it one"),
  tryNumber: z.number(),
  operator: z.string().nullable(),
  startDate: instant.nullable(),
  endDate: instant.nullable(),
});
export type TaskState = z.output<typeof taskModel>;

export const xcomModel = z.object({
  id: z.string().describe("Opaque, and safe in a URL"),
  ...runRef,
  ...instance,
  key: z.string(),
  timestamp: instant,
  logicalDate: instant.nullable(),
  type: z.string().describe("Python's name for the type"),
  preview: z.string().describe("One masked line"),
  bytes: z.number().describe("The serialized size, or a rough one when `bytesEstimated`"),
  bytesEstimated: z.boolean(),
  asText: z
    .enum(["yes", "maybe"])
    .optional()
    .describe("Airflow 2's API turned the value, or a part of it, into text"),
  internal: z.boolean().describe("Airflow's own bookkeeping, not a task's result"),
  earlierTry: z.number().nullable().describe("The try that pushed it, if that is not the current one"),
});
export type XcomRow = z.output<typeof xcomModel>;
export type ValueSummary = Pick<XcomRow, "type" | "preview">;

/** All the instances of a task in a run. */
export const taskSummaryModel = z.object({
  taskId: z.string(),
  operator: z.string().nullable(),
  states: z
    .array(z.object({ state: z.string().nullable(), count: z.number() }))
    .describe("The state that most needs a look comes first"),
  instances: z.number(),
  lastIndex: z.number().describe("-1 unless it is mapped"),
  iterations: z.object({ first: z.number(), last: z.number() }).nullable(),
  tryNumber: z.number(),
  keys: z
    .array(
      z.object({ key: z.string(), count: z.number(), lastIndex: z.number(), preview: z.string().optional() }),
    )
    .describe("The first few of `keyCount`, with a preview if the task has one instance"),
  keyCount: z.number(),
  gaps: z
    .object({ key: z.string(), count: z.number(), ranges: z.array(z.tuple([z.number(), z.number()])) })
    .optional()
    .describe("The map indexes without a value under its first key. `ranges` is a start of them"),
});
export type TaskSummary = z.output<typeof taskSummaryModel>;

/** A place in a task's definition that reads an XCom. */
export const referenceModel = z.object({
  taskId: z.string().nullable().describe("Null when no task is named, or the name is worked out as it runs"),
  key: z.string().nullable().describe("Null for any key, or one that is worked out as it runs"),
  via: z.enum(["argument", "template", "expand", "code"]),
  field: z.string().describe("For a call in code, the function that makes it"),
  line: z.number().optional().describe("In the DAG's file"),
  dagId: z.string().nullish().describe("Where it names another DAG. Null when that is worked out as it runs"),
  isComputed: z.literal(true).optional().describe("Some of the call's arguments are worked out as it runs"),
  call: pullCallModel.optional().describe("The call, when all of its arguments are written out"),
  elsewhere: z.boolean().describe("It reads another DAG or run"),
  indexed: z
    .literal(true)
    .optional()
    .describe("The task is mapped over just this, so an index is a place in it"),
});
export type Reference = z.output<typeof referenceModel>;

export const countModel = z.object({
  count: z.number(),
  accuracy: z.enum(["exact", "estimate", "at_least"]),
});
export type XcomCount = z.output<typeof countModel>;

export const suggestionsModel = z.object({
  names: z.array(z.string()),
  complete: z.boolean().describe("False when more names may match"),
});
export type Suggestions = z.output<typeof suggestionsModel>;
