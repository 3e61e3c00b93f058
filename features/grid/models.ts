import { z } from "zod";
import { instant, runModel, xcomModel } from "@/lib/airflow/models";
import { slipModel } from "@/lib/conditions/slips";

const listedRow = xcomModel.extend({
  match: z
    .object({ before: z.string(), match: z.string(), after: z.string() })
    .optional()
    .describe("Where a search found its text"),
});
export type ListedRow = z.output<typeof listedRow>;

export const pageModel = z.object({
  rows: z.array(listedRow),
  next: z.string().nullable(),
  previous: z.string().nullable(),
  unfinished: z
    .object({
      cursor: z.string(),
      backward: z.boolean(),
      progress: z.number().describe("The share of all runs that lies behind, from 0 to 1"),
      reached: instant.nullable().describe("When the last run that was looked at was due"),
    })
    .optional()
    .describe("Time ran out before the page was full. Its `cursor` goes on from there"),
  unsearched: z.array(xcomModel).optional().describe("Values too large for a search to decode"),
  slip: slipModel.optional(),
  unlisted: z
    .array(runModel.pick({ dagId: true, runId: true }))
    .optional()
    .describe("Runs whose XComs Airflow's API fails to list"),
});
export type XcomPage = z.output<typeof pageModel>;
