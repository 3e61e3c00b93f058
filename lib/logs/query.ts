import { z } from "zod";
import { parseQuery, runIdParameter, switchParameter, word } from "../query";
import { UNMAPPED } from "../xcom";
import { LEVELS, MAX_FIND_LENGTH } from "./types";

const name = z.string().trim();
const wholeNumber = (least: number, most = Number.MAX_SAFE_INTEGER) => {
  const error = `it must be a whole number from ${least} to ${most}.`;
  return z.coerce.number({ error }).int({ error }).min(least, { error }).max(most, { error }).optional();
};

const logParameters = z.object({
  dag: name,
  run: runIdParameter,
  task: name,
  map: wholeNumber(UNMAPPED, 2 ** 31 - 1),
  attempt: name.optional(),
  try: wholeNumber(1),
  level: word(LEVELS).optional(),
  find: name.max(MAX_FIND_LENGTH).optional(),
  reveal: switchParameter,
  format: word(["file", "text"]).default("file"),
  before: wholeNumber(0),
  after: wholeNumber(0),
  line: wholeNumber(0),
});

export const logWindowQuery = logParameters.omit({ find: true, format: true });
export const logSearchQuery = logParameters
  .omit({ format: true, before: true, line: true })
  .required({ find: true });
export const logDownloadQuery = logParameters.omit({
  find: true,
  level: true,
  before: true,
  after: true,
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
    position: { before, after, around: rest.line },
  };
}
