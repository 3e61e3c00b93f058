import { z } from "zod";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { gridQuery } from "../grid/request";

const { map, limit, cursor } = gridQuery.shape;

export const historyQuery = z.object({
  dag: z.string().trim().max(512).describe("Exact DAG id"),
  task: z.string().trim().max(512).describe("Exact task id"),
  key: z.string().max(512).default(RETURN_KEY).describe("Exact key"),
  map,
  limit,
  cursor,
});

export type HistoryRequest = z.output<typeof historyQuery>;
