import type { FoundRow } from "@/db/xcoms/rows";
import { valueAsJson } from "@/lib/decoding/whole";
import { getConfig } from "@/lib/settings";
import { spoilsOneValue, wholeValue } from "../value/whole-value";
import { EXPORT_FORMATS, type ExportedValue, type ExportFormat } from "./export-formats";
import { findPage } from "./list";
import type { GridRequest } from "./request";

const ROWS_PER_STEP = 500;
const CHUNK_LENGTH = 64 * 1024;

async function exportedValue(found: FoundRow, signal?: AbortSignal): Promise<ExportedValue> {
  try {
    return {
      json: await valueAsJson(await wholeValue(found, signal), found.row.key, getConfig().sensitiveNames),
    };
  } catch (error) {
    if (!spoilsOneValue(error)) throw error;
    return { note: (error as Error).message };
  }
}

/** Every row that matches, a page at a time and only as fast as it is read. No connection is held in between. */
export async function* exportXcoms(
  request: GridRequest,
  format: ExportFormat,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { header, line } = EXPORT_FORMATS[format];
  let pending = header;
  let cursor: GridRequest["cursor"];
  do {
    const page = await findPage({ ...request, cursor, limit: ROWS_PER_STEP }, signal);
    for (const found of page.found) {
      pending += line(found.row, await exportedValue(found, signal));
      if (pending.length < CHUNK_LENGTH) continue;
      yield Buffer.from(pending);
      pending = "";
    }
    cursor = page.onward;
  } while (cursor);
  yield Buffer.from(pending);
}
