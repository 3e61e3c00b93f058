import { z } from "zod";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { LEVELS, MAX_FIND_LENGTH } from "@/lib/logs/types";
import {
  parsedBy,
  parseQuery,
  runIdParameter,
  switchParameter,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import { knownZone } from "@/lib/time";

const name = z.string().trim();
const optionalNumber = (least: number, most?: number) => wholeNumber(least, most).optional();

const logParameters = z.object({
  dag: name,
  run: runIdParameter,
  task: name,
  map: optionalNumber(UNMAPPED, 2 ** 31 - 1),
  attempt: name.optional(),
  try: optionalNumber(1),
  level: word(LEVELS).optional(),
  find: name.max(MAX_FIND_LENGTH).optional(),
  reveal: switchParameter,
  format: word(["file", "text"]).default("file"),
  before: optionalNumber(0),
  after: optionalNumber(0),
  line: optionalNumber(0),
  seen: z
    .string()
    .regex(/^\d{1,15}-\w{8}$/, "it must be the mark of an earlier answer.")
    .optional()
    .describe("`mark` of an earlier answer"),
  zone: parsedBy(knownZone).default("UTC").describe("The zone in which a record's time is searched"),
});

export const logWindowQuery = logParameters.omit({ find: true, format: true, zone: true });
export const logSearchQuery = logParameters
  .omit({ format: true, before: true, line: true, seen: true })
  .required({ find: true });
export const logDownloadQuery = logParameters.omit({
  find: true,
  level: true,
  before: true,
  after: true,
  seen: true,
  zone: true,
  line: true,
});
export const taskLinksQuery = logParameters.pick({
  dag: true,
  run: true,
  task: true,
  map: true,
  attempt: true,
});

export type LogQuery = ReturnType<typeof parseLogQuery>;

export function parseLogQuery(params: URLSearchParams) {
  const {
    dag,
    run,
    task,
    map = UNMAPPED,
    level,
    find,
    format,
    before,
    after,
    ...rest
  } = parseQuery(logParameters, params);
  return {
    task: { dagId: dag, runId: run, taskId: task, mapIndex: map },
    attemptId: rest.attempt,
    tryNumber: rest.try,
    level,
    find,
    format,
    reveal: rest.reveal,
    seen: rest.seen,
    zone: rest.zone,
    position: { before, after, around: rest.line },
  };
}
