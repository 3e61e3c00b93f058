import "server-only";
import { z } from "zod";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import { xcomModel } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { diffWhole } from "@/lib/decoding/diff-whole";
import { diffModel } from "@/lib/diff/models";
import { AppError } from "@/lib/errors";
import { idParameter, runIdParameter } from "@/lib/operations/input";
import { operation } from "@/lib/operations/operation";
import type { Source } from "@/lib/source";
import { megabytes } from "@/lib/text/format";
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
  run: ({ source }, { dag, task, map, ...runs }) =>
    comparisonOf(source, dag, runs, {
      ...NO_FILTER,
      task: task ? exactly(task) : exactly(),
      map: map.flat(),
    }),
});

async function loadToDiff(source: Source, id: string) {
  const row = await source.xcom(id);
  const bytes = row.bytes <= DIFF_LIMIT && (await valueStart(source, id, DIFF_LIMIT + 1));
  if (bytes && bytes.length <= DIFF_LIMIT) return { row, value: { key: row.key, bytes } };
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
  async run({ source, settings }, ids) {
    const [before, after] = await Promise.all([
      loadToDiff(source, ids.before),
      loadToDiff(source, ids.after),
    ]);
    return {
      before: before.row,
      after: after.row,
      ...(await diffWhole(before.value, after.value, settings.sensitiveNames)),
    };
  },
});
