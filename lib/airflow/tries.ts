import { AppError } from "../errors";
import { taskLabel } from "./run";
import type { TaskRef } from "./xcom";
import { UNMAPPED } from "./xcom";

/** A task with endless retries could otherwise fill the page. */
const MAX_LISTED_TRIES = 1000;

export interface Try {
  number: number;
  state: string | null;
  attemptId: string | null;
}

/** `known` ends with the current try. Before 2.10, Airflow takes a try's number back while it waits. */
export function listTries(known: Try[], takesTriesBack: boolean): Try[] {
  const current = known.at(-1);
  const takenBack = takesTriesBack && ["deferred", "up_for_reschedule"].includes(current?.state ?? "");
  const latest = (current?.number ?? 0) + (takenBack ? 1 : 0);
  const listed = Math.min(latest, MAX_LISTED_TRIES);
  return Array.from({ length: listed }, (_, index) => {
    const number = latest - listed + index + 1;
    const one = number === latest ? current : known.find((one) => one.number === number);
    return { number, state: one?.state ?? null, attemptId: one?.attemptId ?? null };
  });
}

export function noSuchTask({ taskId, runId, mapIndex }: TaskRef, otherAttempts: boolean): AppError {
  const cause =
    mapIndex === UNMAPPED ? ". If it is a mapped task, name an index with map" : ` at map index ${mapIndex}`;
  const message = otherAttempts
    ? `${taskId} has no such attempt in run ${runId}.`
    : `Run ${runId} has no task ${taskId}${cause}.`;
  return new AppError("no_such_task", message, 404);
}

/** Of the instances that match, the one that an XCom can be written to. */
export function theOneInstance<T>(
  wanted: TaskRef & { iteration: number | null },
  [instance, another]: T[],
): T {
  const { dagId, runId, taskId } = wanted;
  if (!instance) {
    const message = `The run ${runId} of ${dagId} has no task ${taskLabel(wanted)}. Names are exact, and a mapped task needs its map index.`;
    throw new AppError("no_such_task", message, 404);
  }
  if (another) throw new AppError("needs_iteration", `${taskId} runs in a loop. Name the iteration.`);
  return instance;
}
