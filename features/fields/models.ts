import { z } from "zod";
import { instant, runModel } from "@/lib/airflow/models";
import { slipModel } from "@/lib/conditions/slips";

const place = {
  column: z.string().describe("Its name for `/api/table`"),
  taskId: z.string().nullable().describe("Null for the run's conf"),
  key: z.string(),
  path: z.string().describe("A JSON Pointer"),
};

const columnModel = z.object({
  ...place,
  isLength: z
    .boolean()
    .describe("It is the number of items there, or for a mapped task's whole value, of its values"),
  label: z.string().describe("Its name without the task"),
});
export type TableColumn = z.output<typeof columnModel>;

export const fieldModel = columnModel.extend({
  type: z.string().describe("In the last run that has it"),
  runs: z.number().describe("How many of the runs that were read have it"),
});
export type RunField = z.output<typeof fieldModel>;

const cellModel = z.object({
  text: z.string().describe("One masked line. For a mapped task, its count and range"),
  number: z
    .string()
    .optional()
    .describe("Its exact digits, if it is a number. For a mapped task, the largest"),
  count: z.number().optional().describe("For a mapped task or a loop, how many values have the field"),
  id: z.string().optional().describe("Of its XCom, if that is only one"),
  unread: z.literal(true).optional(),
});
export type Cell = z.output<typeof cellModel>;

const rowModel = runModel.extend({
  cells: z.array(cellModel.nullable()).describe("One for each column. Null where the run lacks the field"),
});
export type TableRow = z.output<typeof rowModel>;

export const leftOut = z.array(z.string()).describe("What was not read, in words");

export const tableModel = z.object({
  columns: z.array(columnModel),
  rows: z.array(rowModel),
  next: z.string().nullable(),
  slip: slipModel.optional(),
  leftOut,
});

const findingModel = z.object({
  kind: z.enum(["spike", "shift", "stalled", "type", "field_added", "field_removed", "missing", "new_value"]),
  ...place,
  renamedTo: z.string().optional().describe("The path of the field that came in place of a removed one"),
  runId: z.string().describe("The run where it began"),
  runAfter: instant,
  lastRunId: z.string().describe("The last run in which it held"),
  message: z.string().describe("Names are between backticks"),
  before: z.string().optional().describe("The id of the XCom before, for `/api/diff`"),
  after: z.string().optional(),
});
export type DriftFinding = z.output<typeof findingModel>;

export const driftModel = z.object({
  findings: z.array(findingModel).describe("The newest first"),
  runs: z.number().describe("How many were read"),
  lastEnded: z.string().nullable().describe("The newest of them that has ended"),
  tooFewRuns: z.boolean(),
  summary: z.string(),
  leftOut,
});
export type Drift = z.output<typeof driftModel>;

export const overviewModel = tableModel.extend({
  ...driftModel.shape,
  fields: z.array(fieldModel),
  progress: z.number(),
});
export type DagOverview = z.output<typeof overviewModel>;

const xcom = z.object({ taskId: z.string(), key: z.string() });
export const usualModel = z.object({
  unusual: z.array(findingModel).describe("Findings that hold in one of the two runs and not in the other"),
  routine: z
    .array(xcom.extend({ paths: z.array(z.string()), isAll: z.boolean() }))
    .describe("Fields that differ in nearly every run"),
});
export type Usual = z.output<typeof usualModel>;
