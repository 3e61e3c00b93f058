import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jsonText } from "@/lib/values/json-text";
import type { Value } from "@/lib/values/tree";
import { at, dict, list, PythonError } from "./python";
import type { DagTasks, TaskContext } from "./task";

function makeRecords({ params }: TaskContext): Value[] {
  const length = at(params, "records");
  // JSON Schema takes 5.0 for an integer, and Python's `range` does not.
  if (typeof length !== "number") {
    throw new PythonError("TypeError", "'float' object cannot be interpreted as an integer", "range(count)");
  }
  return Array.from({ length }, (_, suhu) => dict({ suhu, lembap: 70 + (suhu % 10) }));
}

function report({ print }: TaskContext, records: Value[]): Value {
  print(`${records.length} records, ${jsonText(list(records)).length} bytes`);
  return list(records);
}

export const payloadSizes: DagTasks = {
  small_payload: {
    run: (context) =>
      report(
        context,
        [26, 27, 25].map((suhu) => dict({ suhu })),
      ),
  },
  large_payload: { quiet: true, run: (context) => report(context, makeRecords(context)) },
  path_only: {
    async run(context) {
      const file = join(context.filesDir, `readings-${randomUUID().slice(0, 8)}.json`);
      await mkdir(context.filesDir, { recursive: true });
      await writeFile(file, jsonText(report(context, makeRecords(context))));
      return file;
    },
  },
};
