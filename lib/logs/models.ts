import { z } from "zod";
import { LEVELS } from "./levels";

/** One record: a line of the file together with its traceback or continuation lines. */
export const logLineModel = z.object({
  offset: z.number().describe("Where it starts in the log, in bytes"),
  time: z.string().nullable().describe("ISO 8601 in UTC, or as written if the log does not say its zone"),
  level: z.enum(LEVELS).nullable(),
  message: z.string().describe("May hold ANSI colour codes"),
  fields: z.string().optional().describe("Further keys of a structured record, as `name=value`"),
  origin: z.string().optional().describe("The logger, or the file and line"),
  chatter: z.literal(true).optional().describe("Airflow's account of running the task"),
  group: z.enum(["start", "end"]).optional(),
  masked: z.literal(true).optional().describe("A secret in it was hidden"),
});
export type LogLine = z.output<typeof logLineModel>;
