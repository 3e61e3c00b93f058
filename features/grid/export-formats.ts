import type { XcomRow } from "@/lib/airflow/models";
import { csvLine } from "@/lib/text/csv";

/** The masked value as JSON text, or why it is left out. */
export type ExportedValue = { json: string; note?: undefined } | { json?: undefined; note: string };

const FIELDS = [
  "dagId",
  "runId",
  "taskId",
  "mapIndex",
  "iteration",
  "earlierTry",
  "key",
  "type",
  "bytes",
  "bytesEstimated",
  "timestamp",
  "logicalDate",
] as const;

export const EXPORT_FORMATS = {
  csv: {
    contentType: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel reads the file in a legacy encoding.
    header: `\ufeff${csvLine([...FIELDS, "value", "note"])}`,
    line: (row: Partial<XcomRow>, { json = "", note = "" }: ExportedValue) =>
      csvLine([...FIELDS.map((field) => String(row[field] ?? "")), json, note]),
  },
  jsonl: {
    contentType: "application/jsonl; charset=utf-8",
    header: "",
    // The value is spliced in as text, because parsing it would round large integers.
    line: (row: Partial<XcomRow>, { json, note }: ExportedValue) =>
      `${JSON.stringify(row, [...FIELDS]).slice(0, -1)},${json === undefined ? `"note":${JSON.stringify(note)}` : `"value":${json}`}}\n`,
  },
};

export type ExportFormat = keyof typeof EXPORT_FORMATS;
