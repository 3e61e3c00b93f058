import { z } from "zod";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { diffModel } from "@/lib/diff/models";

const name = z
  .string()
  .trim()
  .min(1, "it is required.")
  .max(512)
  .regex(/^\P{Cc}*$/u, "it holds a control character.");
const index = z.coerce.number().pipe(z.int32().min(UNMAPPED));
const text = z.string().describe("The value as JSON text, which keeps its digits");
const version = z.string().describe("From the XCom's draft");
const preview = z.boolean().default(false).describe("Check and describe the change, but do not make it");

export const addBody = z.object({
  dag: name,
  run: name,
  task: name,
  map: index.default(UNMAPPED),
  iteration: index.optional().describe("For a task in a loop (Airflow 3.4)"),
  key: name,
  text,
  preview,
});
export const editBody = z.object({ id: z.string(), version, text, preview });
export const deleteBody = z.object({ id: z.string(), version, preview });

const refusal = z.string().nullable().describe("Why it cannot be done");

export const draftModel = z.object({
  version: z.string().describe("Names the value as it is now. A change that carries an older one is refused"),
  refusals: z.object({ edit: refusal, delete: refusal }),
  preview: z.string(),
  text: z
    .string()
    .nullable()
    .describe("Its JSON. Null when it cannot be edited, or holds secrets and is not revealed"),
});
export type Draft = z.output<typeof draftModel>;

export const blankDraftModel = z.object({ refusal, hasLoops: z.boolean() });

export const changeModel = z.object({
  done: z.boolean().describe("False for a preview"),
  id: z.string().nullable().describe("Of the XCom, once it exists"),
  diff: diffModel,
});
export type ChangeResult = z.output<typeof changeModel>;
