import "server-only";
import { z } from "zod";
import { taskLink } from "@/lib/airflow/links";
import { AppError } from "@/lib/errors";
import { LEVELS } from "@/lib/logs/levels";
import {
  attemptInput,
  parsedBy,
  revealParameter,
  runRefOf,
  taskRefOf,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import type { Context } from "@/lib/operations/operation";
import { download, operation } from "@/lib/operations/operation";
import { knownZone } from "@/lib/time";
import { airflowSite } from "../run/site";
import { runMasker } from "../secrets/run-masker";
import { markOf, stillHolds } from "./bytes";
import { downloadLog, downloadName } from "./download";
import { logPageModel, matchesModel } from "./models";
import { openTaskLog } from "./open";
import { searchLog } from "./search";
import { MAX_FIND_LENGTH } from "./text";
import { readWindow } from "./window";

const logInput = attemptInput.extend({ try: wholeNumber(1).optional(), reveal: revealParameter });
const level = word(LEVELS).optional().describe("Leaves out records below this level");
const offset = wholeNumber(0).optional();

/** With its masker unless revealed. The caller closes `bytes`. */
async function openRequested(context: Context, input: z.output<typeof logInput>) {
  const log = await openTaskLog(context, taskRefOf(input), input.attempt, input.try);
  try {
    return { ...log, masker: input.reveal ? undefined : await runMasker(context, runRefOf(input)) };
  } catch (error) {
    await log.bytes.close();
    throw error;
  }
}

export const readLog = operation({
  route: "GET /api/logs",
  summary: "A window of a task's log: by default its end",
  needs: "logs",
  input: logInput.extend({
    level,
    before: offset,
    after: offset,
    line: offset,
    seen: z
      .string()
      .regex(/^\d{1,15}-\w{8}$/, "it must be the mark of an earlier answer.")
      .optional()
      .describe("`mark` of an earlier answer"),
  }),
  output: logPageModel,
  async run(context, input) {
    const { before, after, line, level, seen } = input;
    const site = await airflowSite(context);
    const { bytes, masker, region, ...about } = await openRequested(context, input);
    try {
      return {
        ...(await readWindow(
          bytes,
          { before, after, around: line },
          { level, masker, signal: context.signal },
        )),
        ...about,
        mark: await markOf(bytes),
        replaced: seen !== undefined && !(await stillHolds(bytes, seen)),
        airflowLink: site && taskLink(site, taskRefOf(input), region),
      };
    } finally {
      await bytes.close();
    }
  },
});

export const findInLog = operation({
  route: "GET /api/logs/search",
  summary: "Where a log holds a text",
  needs: "logs",
  input: logInput.extend({
    find: z.string().trim().max(MAX_FIND_LENGTH),
    level,
    after: offset,
    zone: parsedBy(knownZone).default("UTC").describe("The zone in which a record's time is searched"),
  }),
  output: matchesModel,
  async run(context, input) {
    const { bytes, masker } = await openRequested(context, input);
    return searchLog(
      bytes,
      input.find,
      input.after ?? 0,
      { level: input.level, masker, signal: context.signal },
      input.zone,
    ).finally(bytes.close);
  },
});

export const wholeLog = operation({
  route: "GET /api/logs/download",
  summary: "A whole log",
  needs: "logs",
  input: logInput.extend({ format: word(["file", "text"]).default("file") }),
  output: download,
  async run(context, input) {
    const { bytes, masker, missing, try: tryNumber } = await openRequested(context, input);
    if (missing) throw new AppError(missing.code, missing.message, 404);
    return {
      body: downloadLog(bytes, { format: input.format, masker, signal: context.signal }),
      fileName: downloadName(taskRefOf(input), tryNumber),
    };
  },
});
