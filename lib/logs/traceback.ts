import { z } from "zod";

const exception = z.object({
  exc_type: z.string(),
  exc_value: z.string(),
  exc_notes: z.array(z.string()).nullish(),
  is_cause: z.boolean().nullish(),
  syntax_error: z.object({ filename: z.string(), lineno: z.number(), line: z.string() }).nullish(),
  frames: z.array(
    z.object({ filename: z.string(), lineno: z.number(), name: z.string(), line: z.string().nullish() }),
  ),
  exceptions: z.array(z.unknown()).nullish(),
});
const chain = z.array(exception);

const MAX_GROUP_DEPTH = 10;
const CAUSED = "The above exception was the direct cause of the following exception:";
const DURING = "During handling of the above exception, another exception occurred:";

/** Airflow 3's `error_detail`, which lists the outermost exception first, as Python would print it. */
export function formatTraceback(detail: unknown, depth = 0): string | undefined {
  const exceptions = depth < MAX_GROUP_DEPTH ? chain.safeParse(detail).data : undefined;
  return exceptions
    ?.map((error, index) => {
      const link = index === 0 ? "" : `\n\n${error.is_cause ? CAUSED : DURING}\n`;
      return formatException(error, depth) + link;
    })
    .reverse()
    .join("\n");
}

function formatException(error: z.infer<typeof exception>, depth: number): string {
  const { frames, syntax_error: syntax } = error;
  const members = (error.exceptions ?? []).map((member, index) => {
    const text = formatTraceback(member, depth + 1) ?? JSON.stringify(member);
    return `  +-- ${index + 1} --\n${text.replace(/^/gm, "  | ")}`;
  });
  return [
    ...(frames.length > 0 ? ["Traceback (most recent call last):"] : []),
    ...frames.flatMap(({ filename, lineno, name, line }) => [
      `  File "${filename}", line ${lineno}, in ${name}`,
      ...(line?.trim() ? [`    ${line.trim()}`] : []),
    ]),
    ...(syntax ? [`  File "${syntax.filename}", line ${syntax.lineno}`, `    ${syntax.line.trim()}`] : []),
    error.exc_value ? `${error.exc_type}: ${error.exc_value}` : error.exc_type,
    ...(error.exc_notes ?? []),
    ...members,
  ].join("\n");
}
