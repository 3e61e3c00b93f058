import "server-only";
import { z } from "zod";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import { xcomModel } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { diffWhole } from "@/lib/decoding/diff-whole";
import { diffModel } from "@/lib/diff/models";
import { AppError } from "@/lib/errors";
import { idParameter, runIdParameter } from "@/lib/operations/input";
import { operation } from "@/lib/operations/operation";
import type { Source } from "@/lib/source";
import { megabytes } from "@/lib/text/format";
import { memory } from "@/lib/work/gate";
import { gridQuery } from "../grid/request";
import { valueStart } from "../value/whole-value";
import { comparisonOf } from "./compare";
import { historyOf } from "./history";
import { comparisonModel, historyModel } from "./models";

/** Two larger values do not fit in the decoding process together. */
const DIFF_LIMIT = 8_000_000;

const { map, limit, cursor } = gridQuery.shape;
const dag = idParameter.describe("Exact DAG id");

export const xcomHistory = operation({
  route: "GET /api/history",
  summary: "One key of one task over its runs, the last due first",
  needs: "xcoms",
  input: z.object({
    dag,
    task: idParameter.describe("Exact task id"),
    key: z.string().max(512).default(RETURN_KEY).describe("Exact key"),
    map,
    limit,
    cursor,
  }),
  output: historyModel,
  run(context, { dag, task, key, map, limit, cursor }) {
    const filter = {
      ...NO_FILTER,
      dag: exactly(dag),
      task: exactly(task),
      key: exactly(key, key.trim()),
      map: map.flat(),
    };
    return historyOf(context, { dagId: dag, taskId: task, filter }, limit, cursor);
  },
});

export const compareRuns = operation({
  route: "GET /api/compare",
  summary: "The XComs that differ between two runs",
  needs: "xcoms",
  input: z.object({
    dag,
    run: runIdParameter.optional().describe("Exact run id; the DAG's newest run without it"),
    base: runIdParameter
      .optional()
      .describe("The run to compare it with; the previous successful run without it"),
    task: idParameter.optional().describe("Only this task"),
    map,
  }),
  output: comparisonModel,
  run: (context, { dag, task, map, ...runs }) =>
    comparisonOf(context, dag, runs, {
      ...NO_FILTER,
      task: task ? exactly(task) : exactly(),
      map: map.flat(),
    }),
});

async function loadToDiff(source: Source, row: XcomRow) {
  const bytes = row.bytes <= DIFF_LIMIT && (await valueStart(source, row.id, DIFF_LIMIT + 1));
  if (bytes && bytes.length <= DIFF_LIMIT) return { key: row.key, bytes };
  const message = `Values over ${megabytes(DIFF_LIMIT)} are not compared by structure. Download both and compare the files.`;
  throw new AppError("value_too_large", message, 413);
}

export const diffXcoms = operation({
  route: "GET /api/diff",
  summary: "The changes between two values",
  needs: "xcoms",
  input: z.object({
    before: z.string().trim().describe("The id of an XCom"),
    after: z.string().trim().describe("The id of the XCom to compare with it"),
  }),
  output: diffModel.extend({ before: xcomModel, after: xcomModel }),
  async run({ source, settings, signal }, ids) {
    const rows = await Promise.all([source.xcom(ids.before), source.xcom(ids.after)]);
    // Each is held twice on its way to the decoding process.
    const size = rows.reduce((sum, row) => sum + 2 * (row.bytesEstimated ? DIFF_LIMIT : row.bytes), 0);
    return memory.run({ signal, size }, async () => {
      const [before, after] = await Promise.all([loadToDiff(source, rows[0]), loadToDiff(source, rows[1])]);
      return {
        before: rows[0],
        after: rows[1],
        ...(await diffWhole(before, after, settings.sensitiveNames, signal)),
      };
    });
  },
});
