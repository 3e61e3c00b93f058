import { z } from "zod";
import { runModel, xcomModel } from "@/lib/airflow/models";

const historyRow = xcomModel.extend({
  ...runModel.pick({ runNumber: true, runAfter: true }).shape,
  previousId: z
    .string()
    .nullable()
    .describe(
      "In a loop, the iteration before. Else the same map index in the nearest earlier run that has it",
    ),
  changed: z.boolean().describe("Whether it differs from that value"),
  numbers: z
    .record(z.string(), z.string())
    .nullable()
    .describe("Its first numbers by path. Null when it was too large to read"),
});
export type HistoryRow = z.output<typeof historyRow>;

export const historyModel = z.object({
  rows: z.array(historyRow),
  next: z.string().nullable(),
  missing: z
    .array(runModel.extend({ taskState: z.string().nullable() }))
    .describe("The newest runs without the value, among those that this page spans"),
  missingCount: z.number(),
});
export type ValueHistory = z.output<typeof historyModel>;
export type MissingRun = ValueHistory["missing"][number];

export const comparisonModel = z.object({
  dagId: z.string(),
  run: runModel,
  base: runModel.nullable().describe("Null when none was named and no earlier run succeeded"),
  previousSuccess: runModel.nullable(),
  differences: z.array(
    z.object({
      status: z
        .enum(["added", "removed", "changed", "uncompared"])
        .describe("`uncompared`: time ran out before it was read"),
      before: xcomModel.optional(),
      after: xcomModel.optional(),
    }),
  ),
  unchanged: z.number(),
});
export type RunComparison = z.output<typeof comparisonModel>;
export type ComparedXcom = RunComparison["differences"][number];
