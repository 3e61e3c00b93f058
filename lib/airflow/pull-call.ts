import { z } from "zod";

const oneOrSome = <T extends z.ZodType>(item: T) => z.union([item, z.array(item)]);

/** An argument of `xcom_pull` that is left out is `undefined`, and Python's `None` is `null`. */
export const pullCallModel = z.object({
  taskIds: oneOrSome(z.string()).nullish(),
  key: z.string().nullish(),
  dagId: z.string().nullish(),
  runId: z.string().nullish(),
  mapIndexes: oneOrSome(z.number()).nullish(),
  includePriorDates: z.boolean().optional(),
  fallback: z.string().optional().describe("The source text of `default`, which is never evaluated"),
  subscripts: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe("In brackets after the call"),
  tail: z.string().optional().describe("What else follows the call, and is not applied"),
  dagIdByPlace: z.literal(true).optional().describe("The DAG id was the second argument, without its name"),
});
export type PullCall = z.output<typeof pullCallModel>;
