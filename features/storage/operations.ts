import "server-only";
import { z } from "zod";
import type { CountStep } from "@/lib/airflow/storage";
import { storageModel } from "@/lib/airflow/storage";
import { problemOf } from "@/lib/errors";
import { wholeNumber } from "@/lib/operations/input";
import { download, operation } from "@/lib/operations/operation";
import { needsDatabase } from "@/lib/source";
import { toWebStream } from "@/lib/values/stream";
import { SAMPLE_ROWS } from "./growth";

function unavailable(): never {
  throw needsDatabase("tell what fills the XCom table");
}

export const storage = operation({
  route: "GET /api/storage",
  summary: "Rows and bytes by DAG, task and key",
  needs: "xcoms",
  input: z.object({
    sample: wholeNumber(100, SAMPLE_ROWS.fine)
      .default(SAMPLE_ROWS.quick)
      .describe("About how many XComs to read when the table is too large to count at once"),
  }),
  output: storageModel,
  run: ({ source }, { sample }) => source.fast.estimateStorage?.(sample) ?? unavailable(),
});

/** The status has been sent by the time a slice can fail, so a failure is the last line. */
async function* linesOf(steps: AsyncIterable<CountStep>) {
  const line = (value: unknown) => Buffer.from(`${JSON.stringify(value)}\n`);
  try {
    for await (const step of steps) yield line(step);
  } catch (error) {
    yield line({ error: problemOf(error) });
  }
}

export const exactStorage = operation({
  route: "GET /api/storage/exact",
  summary: "The same, counted in full: JSON Lines of {progress, rows}, then {report} or {error}",
  needs: "xcoms",
  input: z.object({}),
  output: download,
  run: async ({ source }) => ({
    body: toWebStream(linesOf(source.fast.countStorage?.() ?? unavailable())),
    mediaType: "application/x-ndjson",
  }),
});
