import { z } from "zod";
import { gridQuery } from "../grid/request";

const { map, limit, cursor } = gridQuery.shape;

export const historyQuery = z.object({
  dag: z.string().trim().max(512).describe("Exact DAG id"),
  task: z.string().trim().max(512).describe("Exact task id"),
  key: z.string().max(512).default("return_value").describe("Exact key"),
  map,
  limit,
  cursor,
});

export type HistoryRequest = z.output<typeof historyQuery>;
