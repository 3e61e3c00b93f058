import { z } from "zod";
import { dagModel, instant, runModel } from "@/lib/airflow/models";
import { idParameter } from "@/lib/operations/input";

const paramField = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  markdown: z.boolean().describe("The description is Markdown"),
  section: z.string().optional(),
  kind: z.enum(["string", "integer", "number", "boolean", "choice", "several", "mixed", "json"]),
  required: z.boolean(),
  nullable: z.boolean(),
  hiddenDefault: z
    .boolean()
    .describe("Its default is a secret or is not JSON. Left out of the conf, it applies"),
  choices: z
    .array(z.object({ label: z.string(), value: z.string() }))
    .describe("As JSON text. For a text field, only suggestions"),
  schema: z.string().describe("JSON Schema, as text"),
});
export type ParamField = z.output<typeof paramField>;

export const formModel = z.object({
  dag: dagModel,
  fields: z.array(paramField),
  conf: z.string().describe("The conf to start from"),
  withheld: z.array(z.string()).describe("Members of the earlier run's conf that are masked or not JSON"),
  earlierDate: instant.nullable().describe("The logical date of that run"),
});
export type DagForm = z.output<typeof formModel>;

const id = idParameter.min(1);

export const submissionModel = z.object({
  dagId: id,
  runId: id,
  conf: z.string(),
  logicalDate: z.iso.datetime().optional(),
  unpause: z.boolean(),
  repeated: z.boolean().describe("This run id was sent before, and no answer came"),
});
export type Submission = z.output<typeof submissionModel>;

export const triggeredModel = z.object({
  run: runModel.pick({ dagId: true, runId: true }),
  warning: z.string().optional().describe("To be read before moving on to the run"),
});
export type Triggered = z.output<typeof triggeredModel>;
