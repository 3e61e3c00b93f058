import "server-only";
import { z } from "zod";
import { storageModel } from "@/lib/airflow/storage";
import { wholeNumber } from "@/lib/operations/input";
import { jsonLines } from "@/lib/operations/lines";
import { download, operation } from "@/lib/operations/operation";
import { needsDatabase } from "@/lib/source";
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

export const exactStorage = operation({
  route: "GET /api/storage/exact",
  summary: "The same, counted in full: JSON Lines of {progress, rows}, then {report} or {error}",
  needs: "xcoms",
  input: z.object({}),
  output: download,
  run: async ({ source }) => jsonLines(source.fast.countStorage?.() ?? unavailable()),
});
