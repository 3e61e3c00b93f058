import { z } from "zod";
import { logLineModel } from "@/lib/logs/models";
import { problem } from "@/lib/problem";

/** The records between two byte offsets. */
const logWindow = z.object({
  lines: z.array(logLineModel),
  start: z.number(),
  end: z.number(),
  resume: z.number().describe("Where to read from when following: the last record, which may still grow"),
  size: z.number(),
});
export type LogWindow = z.output<typeof logWindow>;

export const logPageModel = logWindow.extend({
  try: z.number(),
  tries: z.array(z.object({ number: z.number(), state: z.string().nullable() })),
  mark: z
    .string()
    .describe("Sent back as `seen`, it has the next answer tell whether the log was `replaced`"),
  replaced: z.boolean(),
  live: z.boolean().describe("More may be written"),
  source: z
    .object({ kind: z.enum(["folder", "api"]), location: z.string(), note: z.string().optional() })
    .nullable(),
  missing: problem.nullable().describe("Why there is no log, and where it was looked for"),
  airflowLink: z.string().nullable(),
});
export type LogPage = z.output<typeof logPageModel>;

export const matchesModel = z.object({
  matches: z.array(z.number()).describe("The offset of each matching record"),
  next: z.number().nullable().describe("Where to go on searching; null at the end of the log"),
  size: z.number(),
});
export type LogMatches = z.output<typeof matchesModel>;
