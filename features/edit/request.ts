import { z } from "zod";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { PLAIN_ERRORS, refuseUnknown } from "@/lib/operations/input";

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
export const editBody = z.object({ version, text, preview });
export const deleteBody = z.object({ version, preview });

export const xcomChange = z.discriminatedUnion("kind", [
  addBody.extend({ kind: z.literal("add") }),
  editBody.extend({ kind: z.literal("edit"), id: z.string() }),
  deleteBody.extend({ kind: z.literal("delete"), id: z.string() }),
]);

export type ParsedChange = z.output<typeof xcomChange>;

export function parseChange(input: unknown): ParsedChange {
  const { data, error } = xcomChange.safeParse(input, PLAIN_ERRORS);
  if (data) {
    const { shape } = xcomChange.options.find((option) => option.shape.kind.value === data.kind) ?? addBody;
    refuseUnknown(Object.keys(input as object), Object.keys(shape), "field");
    return data;
  }
  throw new AppError(
    "bad_parameter",
    `Field "${String(error.issues[0]?.path[0])}": ${error.issues[0]?.message}`,
  );
}
