import { z } from "zod";
import { AppError, isAppError } from "../errors";
import { nearestName } from "../text/near-miss";
import { clip } from "../text/text";

export type PageSearchParams = Record<string, string | string[] | undefined>;

export function toSearchParams(params: PageSearchParams): URLSearchParams {
  return new URLSearchParams(
    Object.entries(params).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value])),
  );
}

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

/** For `safeParse`: zod's own words for a missing value are about types. */
export const PLAIN_ERRORS = {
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

/** Validates a query string. Blank parameters count as absent; unknown ones are ignored. */
export function parseQuery<Schema extends z.ZodObject>(
  schema: Schema,
  params: URLSearchParams,
): z.output<Schema> {
  const refuse = (name: unknown, cause = ""): never => {
    throw new AppError("bad_parameter", `Parameter "${String(name)}": ${cause}`);
  };
  const input = Object.entries(schema.shape).map(([name, field]) => {
    const values = params.getAll(name).filter((value) => value.trim() !== "");
    if (values.some((value) => value.includes("\0"))) refuse(name, "it holds a NUL character.");
    if (field instanceof z.ZodDefault && field.unwrap() instanceof z.ZodArray) return [name, values];
    if (new Set(values).size > 1) refuse(name, "it may be given only once.");
    return [name, values[0]];
  });
  const result = schema.safeParse(Object.fromEntries(input), PLAIN_ERRORS);
  return result.success
    ? result.data
    : refuse(result.error.issues[0]?.path[0], result.error.issues[0]?.message);
}
