import { z } from "zod";
import { runIdParameter } from "@/lib/operations/input";
import { filterQuery } from "../grid/request";

export const diffQuery = z.object({
  before: z.string().trim().describe("The id of an XCom"),
  after: z.string().trim().describe("The id of the XCom to compare with it"),
});

const runId = runIdParameter.pipe(z.string().max(512)).optional();

export const compareQuery = z.object({
  dag: z.string().trim().max(512).describe("Exact DAG id"),
  run: runId.describe("Exact run id; the DAG's newest run without it"),
  base: runId.describe("The run to compare it with; the previous successful run without it"),
  task: z.string().trim().max(512).optional().describe("Only this task"),
  map: filterQuery.shape.map,
});

export type CompareRequest = z.output<typeof compareQuery>;
