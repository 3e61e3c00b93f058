import "server-only";
import { z } from "zod";
import {
  idParameter,
  parsedBy,
  runIdParameter,
  runInput,
  whereParameter,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import { jsonLines } from "@/lib/operations/lines";
import type { Context } from "@/lib/operations/operation";
import { download, operation } from "@/lib/operations/operation";
import { peek, toWebStream } from "@/lib/values/stream";
import { requireRun } from "../run/find";
import { driftOf } from "./drift/findings";
import { fieldsOf, leftOutOf } from "./fields";
import { MAX_COLUMNS, MAX_RUNS } from "./limits";
import { driftModel, fieldModel, leftOut, overviewModel, tableModel, usualModel } from "./models";
import { overviewOf } from "./overview";
import { growingWindow, readRuns, runsOfDag } from "./read";
import { usualBetween } from "./routine";
import { decodeRunCursor, tableLines, tablePage } from "./table";
import { tracksOf } from "./tracks";

/** After this, the page shows what it has and the rest follows. */
const FIRST_ANSWER_MS = 700;
const STEP_MS = 700;
const RUNS_FOR_USUAL = 40;

const dag = idParameter.describe("Exact DAG id");
const column = z
  .array(z.string().max(1000))
  .max(MAX_COLUMNS)
  .default([])
  .describe("A `column` of /api/fields. Without any, a usual choice");
const cursor = parsedBy(decodeRunCursor).optional().describe("`next` of an earlier answer");
const runs = wholeNumber(1, MAX_RUNS).default(MAX_RUNS).describe("How many of the last runs to read");

const tableInput = z.object({
  dag,
  column,
  where: whereParameter,
  sort: z
    .string()
    .trim()
    .max(1000)
    .optional()
    .describe("A column, `state` or `due`. The last due first without it"),
  order: word(["asc", "desc"]).optional(),
});

const overviewInput = z.object({
  dag,
  column,
  add: z.string().max(1000).optional(),
  where: whereParameter,
  cursor,
});

const lastRuns = async (context: Context, input: { dag: string; runs: number }) =>
  readRuns(context, await runsOfDag(context.source, input.dag, input.runs));

export const dagFields = operation({
  route: "GET /api/fields",
  summary: "The fields of a DAG's XComs and conf, over its last runs",
  needs: "xcoms",
  input: z.object({ dag, runs }),
  output: z.object({ fields: z.array(fieldModel), leftOut }),
  async run(context, input) {
    const { runs, isFull } = await lastRuns(context, input);
    const tracks = tracksOf(runs);
    return { fields: fieldsOf(tracks), leftOut: leftOutOf(runs, { isFull, ...tracks }) };
  },
});

export const dagTable = operation({
  route: "GET /api/table",
  summary: "Chosen fields of a DAG, with a row for each run",
  needs: "xcoms",
  input: tableInput.extend({ limit: wholeNumber(1, 1000).default(50), cursor }),
  output: tableModel,
  run: (context, input) => tablePage(context, input, input.limit, input.cursor),
});

export const exportTable = operation({
  route: "GET /api/table/export",
  summary: "The same for every run, as CSV",
  needs: "xcoms",
  input: tableInput.extend({ format: word(["csv"]).default("csv") }),
  output: download,
  async run(context, input) {
    // Reading the start first lets an early failure answer as an error and not as a broken file.
    await runsOfDag(context.source, input.dag, 1);
    const { chunks } = await peek(tableLines(context, input), 1);
    return { body: toWebStream(chunks), mediaType: "text/csv; charset=utf-8", fileName: `${input.dag}.csv` };
  },
});

export const dagDrift = operation({
  route: "GET /api/drift",
  summary: "What changed in a DAG's XComs over its last runs",
  needs: "xcoms",
  input: z.object({ dag, runs }),
  output: driftModel,
  async run(context, input) {
    const window = await lastRuns(context, input);
    return driftOf(context, window, tracksOf(window.runs));
  },
});

export const dagOverview = operation({
  route: "GET /api/dag",
  summary: "A DAG's findings, fields and table, as far as they can be read at once",
  internal: true,
  needs: "xcoms",
  input: overviewInput,
  output: overviewModel,
  async run(context, input) {
    const deadline = performance.now() + FIRST_ANSWER_MS;
    const wanted = await runsOfDag(context.source, input.dag, MAX_RUNS + 1, input.cursor);
    return overviewOf(
      context,
      input,
      await readRuns(context, wanted.slice(0, MAX_RUNS), { deadline }),
      wanted.length > MAX_RUNS,
    );
  },
});

export const dagOverviewSteps = operation({
  route: "GET /api/dag/steps",
  summary: "The same as JSON Lines, each of more runs than the one before",
  internal: true,
  needs: "xcoms",
  input: overviewInput,
  output: download,
  async run(context, input) {
    const wanted = await runsOfDag(context.source, input.dag, MAX_RUNS + 1, input.cursor);
    async function* steps() {
      let due = performance.now() + STEP_MS;
      for await (const window of growingWindow(context, wanted.slice(0, MAX_RUNS))) {
        if (window.progress < 1 && performance.now() < due) continue;
        yield await overviewOf(context, input, window, wanted.length > MAX_RUNS);
        due = performance.now() + STEP_MS;
      }
    }
    return jsonLines(steps());
  },
});

export const usualDifferences = operation({
  route: "GET /api/compare/usual",
  summary: "Which differences between two runs are unusual, and which are there in every run",
  internal: true,
  needs: "xcoms",
  input: runInput.extend({ base: runIdParameter }),
  output: usualModel,
  async run(context, { dag: dagId, run, base }) {
    const [one, other] = await Promise.all([
      requireRun(context.source, { dagId, runId: run }),
      requireRun(context.source, { dagId, runId: base }),
    ]);
    return usualBetween(context, one, other, RUNS_FOR_USUAL);
  },
});
