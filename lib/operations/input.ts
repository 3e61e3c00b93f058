import { z } from "zod";
import type { RunRef, TaskRef } from "../airflow/xcom";
import { UNMAPPED } from "../airflow/xcom";
import { MAX_CONDITION_LENGTH, parseCondition } from "../conditions/parse";
import { AppError, isAppError } from "../errors";
import { nearestName } from "../text/near-miss";
import { clip } from "../text/text";

/** A parameter that may be given several times. */
export const repeated = <T extends z.ZodType>(item: T) => z.array(item).max(100).default([]);

/** One of some words, in any case. */
export const word = <const Words extends readonly string[]>(words: Words) =>
  z
    .string()
    .trim()
    .toLowerCase()
    .meta({ enum: [...words] })
    .pipe(z.enum(words));

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  const error = `it must be a whole number from ${least} to ${most}.`;
  return z.coerce.number({ error }).int({ error }).min(least, { error }).max(most, { error });
}

/** An offset's plus sign, pasted into an address unencoded, arrives as a space. */
export const runIdParameter = z
  .string()
  .trim()
  .transform((run) => run.replace(/(T[\d:.]+) (\d\d:\d\d)/, "$1+$2"));

/** Off unless it is given as 1 or true. */
export const switchParameter = word(["1", "true", "0", "false"])
  .optional()
  .transform((text) => text === "1" || text === "true");

export const revealParameter = switchParameter.describe("Leave secrets unmasked");

/** Text read by a function that throws an `AppError` when it cannot. */
export const parsedBy = <T>(parse: (text: string) => T) =>
  z.string().transform((text, context) => {
    try {
      return parse(text);
    } catch (error) {
      if (!isAppError(error)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });

export const whereParameter = repeated(
  z.string().max(MAX_CONDITION_LENGTH).pipe(parsedBy(parseCondition)),
).describe('A condition, such as rows < 100 or status != "ok". All must hold');

/** For `safeParse`: zod's own words for a missing value are about types. */
const PLAIN_ERRORS = {
  error: (issue: { input: unknown }) => (issue.input === undefined ? "it is required." : undefined),
};

/** A slip in a filter's name would otherwise be answered with everything. */
export function refuseUnknown(given: Iterable<string>, known: string[], noun = "parameter"): void {
  const unknown = [...given].find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const nearest = nearestName(unknown, known);
  const advice = nearest
    ? `Did you mean "${nearest}"? This request takes ${known.join(", ")}.`
    : "This request takes none.";
  throw new AppError("bad_parameter", `There is no ${noun} "${clip(unknown, 80)}". ${advice}`);
}

function refuse(noun: string, name: unknown, cause = ""): never {
  throw new AppError("bad_parameter", `${noun} "${String(name)}": ${cause}`, 400, String(name));
}

function parse<Schema extends z.ZodObject>(schema: Schema, input: unknown, noun: string): z.output<Schema> {
  const { data, error } = schema.safeParse(input, PLAIN_ERRORS);
  return data ?? refuse(noun, error?.issues[0]?.path[0], error?.issues[0]?.message);
}

/** Blank parameters count as absent. Unknown ones are ignored, since a page's address holds its own state too. */
export function parseQuery<Schema extends z.ZodObject>(schema: Schema, params: URLSearchParams) {
  const input = Object.entries(schema.shape).map(([name, field]) => {
    const values = params.getAll(name).filter((value) => value.trim() !== "");
    if (values.some((value) => value.includes("\0"))) refuse("Parameter", name, "it holds a NUL character.");
    if (field instanceof z.ZodDefault && field.unwrap() instanceof z.ZodArray) return [name, values];
    if (new Set(values).size > 1) refuse("Parameter", name, "it may be given only once.");
    return [name, values[0]];
  });
  return parse(schema, Object.fromEntries(input), "Parameter");
}

export function parseFields<Schema extends z.ZodObject>(schema: Schema, fields: unknown) {
  refuseUnknown(Object.keys(fields ?? {}), Object.keys(schema.shape), "field");
  return parse(schema, fields ?? {}, "Field");
}

export const idParameter = z.string().trim().max(250);

/** As it names a run, and a task of it, in every request. */
export const runInput = z.object({ dag: idParameter, run: runIdParameter });
export const runRefOf = ({ dag, run }: z.output<typeof runInput>): RunRef => ({ dagId: dag, runId: run });

export const attemptInput = runInput.extend({
  task: idParameter,
  map: wholeNumber(UNMAPPED, 2 ** 31 - 1).default(UNMAPPED),
  attempt: idParameter.optional().describe("An `attemptId`, which picks a loop's iteration on Airflow 3.4"),
});

export const taskRefOf = (input: z.output<typeof attemptInput>): TaskRef => ({
  ...runRefOf(input),
  taskId: input.task,
  mapIndex: input.map,
});
