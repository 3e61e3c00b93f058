import { z } from "zod";
import { DEFINITION_SOURCES } from "@/lib/airflow/definition";
import {
  dagModel,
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

export const flowModel = runModel.extend({
  tasks: z.array(taskSummaryModel).describe("Each after those upstream of it"),
  tasksCut: z.boolean(),
  edges: z.array(edge),
  source: z.enum(DEFINITION_SOURCES).describe("Which stored definition the edges come from"),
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
