import type { RunRef } from "@/lib/airflow/xcom";
import { valueAsJson } from "@/lib/decoding/whole";
import type { Context } from "@/lib/operations/operation";
import type { Found } from "@/lib/source";
import { addEffort, HEAVY_MS } from "@/lib/work/effort";
import { spoilsOneValue, wholeValue } from "../value/whole-value";
import { EXPORT_FORMATS, type ExportedValue, type ExportFormat } from "./export-formats";
import { findPage } from "./list";
import type { GridRequest } from "./request";

const ROWS_PER_STEP = 500;
const CHUNK_LENGTH = 64 * 1024;

async function exportedValue({ source, settings, signal }: Context, found: Found): Promise<ExportedValue> {
  try {
    return {
      json: await valueAsJson(
        await wholeValue(source, found),
        found.row.key,
        settings.sensitiveNames,
        signal,
      ),
    };
  } catch (error) {
    if (!spoilsOneValue(error)) throw error;
    return { note: (error as Error).message };
  }
}

/** Every row that matches, a page at a time and only as fast as it is read. No connection is held in between. */
export async function* exportedLines(
  context: Context,
  request: GridRequest,
  format: ExportFormat,
): AsyncGenerator<Uint8Array> {
  const { header, line } = EXPORT_FORMATS[format];
  let pending = header;
  addEffort(context.signal, HEAVY_MS);
  const unlisted = new Map<string, RunRef>();
  let cursor: GridRequest["cursor"];
  do {
    const page = await findPage(context, { ...request, cursor, limit: ROWS_PER_STEP });
    for (const found of page.found) {
      pending += line(found.row, await exportedValue(context, found));
      if (pending.length < CHUNK_LENGTH) continue;
      yield Buffer.from(pending);
      pending = "";
    }
    for (const run of page.unlisted) unlisted.set(`${run.dagId} ${run.runId}`, run);
    cursor = page.onward;
  } while (cursor);
  for (const run of unlisted.values())
    pending += line(run, { note: "Airflow's API fails to list this run's XComs." });
  yield Buffer.from(pending);
}
