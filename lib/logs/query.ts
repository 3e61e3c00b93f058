import { AppError } from "../errors";
import { type TaskRef, UNMAPPED } from "../xcom";
import { toLevel } from "./parse";
import { LEVELS, type Level } from "./types";
import type { Position } from "./window";

export const MAX_FIND_LENGTH = 500;

export interface LogQuery {
  task: TaskRef;
  attemptId?: string;
  tryNumber?: number;
  level?: Level;
  find?: string;
  reveal: boolean;
  position: Position;
}

export function parseLogQuery(params: URLSearchParams): LogQuery {
  const text = (name: string) => params.get(name)?.trim() || undefined;
  const refuse = (message: string): never => {
    throw new AppError("bad_log_query", message);
  };
  const name = (field: string) => {
    const value = text(field) ?? refuse(`Name the task with dag, run and task; ${field} is missing.`);
    return value.includes("\0") ? refuse(`${field} holds a NUL character, which no id does.`) : value;
  };
  const number = (field: string, least: number, most = Number.MAX_SAFE_INTEGER) => {
    const value = text(field);
    if (value === undefined) return undefined;
    const fits = /^-?\d+$/.test(value) && Number(value) >= least && Number(value) <= most;
    return fits ? Number(value) : refuse(`${field} must be a whole number from ${least} to ${most}.`);
  };
  const level = text("level");
  const find = params.get("find") ?? "";
  if (find.length > MAX_FIND_LENGTH) refuse(`Search for at most ${MAX_FIND_LENGTH} characters.`);
  return {
    task: {
      dagId: name("dag"),
      // An offset's plus sign, pasted into an address unencoded, arrives as a space.
      runId: name("run").replace(/(T[\d:.]+) (\d\d:\d\d)/, "$1+$2"),
      taskId: name("task"),
      mapIndex: number("map", UNMAPPED, 2 ** 31 - 1) ?? UNMAPPED,
    },
    attemptId: text("attempt"),
    tryNumber: number("try", 1),
    level: level ? (toLevel(level) ?? refuse(`level must be one of ${LEVELS.join(", ")}.`)) : undefined,
    find: find.trim() || undefined,
    reveal: text("reveal") === "1",
    position: { before: number("before", 0), after: number("after", 0), around: number("line", 0) },
  };
}
