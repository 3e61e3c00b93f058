import { z } from "zod";
import { DEFINITION_SOURCES } from "@/lib/airflow/definition";
import {
  dagModel,
  instant,
  referenceModel,
  runModel,
  taskModel,
  taskSummaryModel,
  xcomModel,
} from "@/lib/airflow/models";

export const fieldsModel = z.array(z.object({ name: z.string(), text: z.string().describe("Masked") }));

const edge = z.object({
  from: z.string(),
  to: z.string(),
  labels: z.array(z.string()).describe("The keys pulled. The task's code may pull others"),
  ordered: z.boolean().describe("False when nothing makes `from` run first"),
});
export type FlowEdge = z.output<typeof edge>;

const origin = z.object({
  kind: z.enum(["run", "asset"]).describe("A task triggered it, or an event of an asset did"),
  dagId: z.string().optional().describe("With `runId` and `taskId`, where that came from"),
  runId: z.string().optional(),
  taskId: z.string().optional(),
  uri: z.string().optional(),
  timestamp: instant.optional(),
  extra: z.string().optional().describe("The event's `extra`, as masked JSON text with every digit"),
});
export type RunOrigin = z.output<typeof origin>;

export const relatedModel = z.object({
  origins: z.array(origin).describe("What started this run"),
  originsUnseen: z.string().optional().describe("Why some were not read"),
  triggered: z.array(
    z.object({ dagId: z.string(), runId: z.string(), state: z.string(), byTaskId: z.string() }),
  ),
});

const reader = referenceModel.pick({ via: true, field: true, line: true }).extend({
  dagId: z.string(),
  taskId: z.string(),
  certainty: z
    .enum(["certain", "possible"])
    .describe("`possible` where the call's arguments are worked out as it runs"),
});
export type XcomReader = z.output<typeof reader>;

export const readersModel = z.object({
  readers: z.array(reader),
  complete: z.boolean().describe("False when some code was not seen"),
  unseen: z.array(z.string()).describe("What that was. Names are between backticks"),
});

export const flowModel = runModel.extend({
  tasks: z.array(taskSummaryModel).describe("Each after those upstream of it"),
  tasksCut: z.boolean(),
  edges: z.array(edge),
  source: z.enum(DEFINITION_SOURCES).describe("Which stored definition the edges come from"),
  codeUnseen: z.string().optional().describe("Why the DAG's code was not read"),
});
export type RunFlow = z.output<typeof flowModel>;

export const progressModel = runModel.extend({
  tasks: z.array(taskModel).describe("In the order they started"),
  tasksCut: z.boolean(),
  xcomCount: z.number(),
  dagIsPaused: z.boolean(),
  site: z.object({ url: z.string(), major: z.literal([2, 3]) }).nullable(),
  canTrigger: z.boolean(),
});
export type RunAnswer = z.output<typeof progressModel>;

const input = referenceModel.extend({
  rows: z
    .array(xcomModel)
    .nullable()
    .describe("The first XComs that it names. Null where only the pull tester can tell"),
  more: z.boolean(),
  received: z
    .object({ row: xcomModel, path: z.string().describe("A JSON Pointer"), preview: z.string() })
    .optional()
    .describe("The item of a mapped input that this instance was given"),
});
export type TaskInput = z.output<typeof input>;

export const taskDetailModel = z.object({
  instance: taskModel.nullable(),
  indexes: z
    .array(
      taskModel.pick({ mapIndex: true, mapName: true, state: true }).extend({ row: xcomModel.nullable() }),
    )
    .describe("The page of map indexes around it, each with its first XCom"),
  inputs: z.array(input),
  inputsIncomplete: z.boolean(),
  source: flowModel.shape.source,
  unseen: z.string().optional().describe("Why the task may read others. Names are between backticks"),
  outputs: z.array(xcomModel),
  moreOutputs: z.boolean(),
  rendered: fieldsModel.nullable(),
});
export type TaskDetail = z.output<typeof taskDetailModel>;

export const runListModel = z.object({
  rows: z.array(runModel.extend({ xcoms: z.number().optional().describe("Counted up to 1,000") })),
  next: z.string().nullable(),
});
export type RunList = z.output<typeof runListModel>;

export const dagListModel = z.object({ rows: z.array(dagModel), next: z.string().nullable() });
export type DagList = z.output<typeof dagListModel>;
