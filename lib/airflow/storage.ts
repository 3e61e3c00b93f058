import { z } from "zod";
import { xcomModel } from "./models";

const usage = z.object({
  rows: z.number(),
  bytes: z.number().describe("Serialized: what tasks send and receive"),
  storedBytes: z.number().describe("As the engine holds the values, without indexes and row overhead"),
  large: z.number().describe("Rows above the 48 KB guideline"),
});
export type Usage = z.output<typeof usage>;

const largestFirst = z.array(
  usage.extend({ dagId: z.string(), taskId: z.string().optional(), key: z.string().optional() }),
);

export const storageModel = z.object({
  estimated: z.boolean(),
  counted: z.object({ runs: z.number(), rows: z.number() }).describe("What was read"),
  total: usage,
  bytesRange: z
    .tuple([z.number(), z.number()])
    .optional()
    .describe("Of an estimate, for a viewer who may read every DAG: what `total.bytes` lies between"),
  dags: largestFirst,
  tasks: largestFirst,
  keys: largestFirst,
  largest: z.array(xcomModel.extend({ storedBytes: z.number() })),
  days: z.array(usage.extend({ day: z.string() })).describe("By the day pushed, in UTC, oldest first"),
  limit: z.object({ bytes: z.number(), cause: z.string() }).describe("The most that one value can hold here"),
  diskBytes: z.number().nullable().describe("The XCom tables with their indexes and free space"),
  storedSizeIsExact: z.boolean(),
  keepsEarlierTries: z.boolean(),
});
export type StorageReport = z.output<typeof storageModel>;
export type StorageFacts = Pick<
  StorageReport,
  "limit" | "diskBytes" | "storedSizeIsExact" | "keepsEarlierTries"
>;
export type NamedUsage = StorageReport["dags"][number];
export type DayUsage = StorageReport["days"][number];
export type LargeValue = StorageReport["largest"][number];

/** One line of an exact count. `progress` runs from 0 to 1. */
export type CountStep = { progress: number; rows: number } | { report: StorageReport };
