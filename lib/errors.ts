import type { ErrorCode, Problem } from "./problem";

export class AppError extends Error implements Problem {
  override readonly name = "AppError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly status = 400,
    readonly parameter?: string,
  ) {
    super(message);
  }
}

/** By name, because each bundle has its own copy of the class. */
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === "AppError";
}

/** Passes on an expected failure. Any other is logged and replaced, since its text may hold SQL or secrets. */
export function toAppError(error: unknown): AppError {
  if (isAppError(error)) return error;
  console.error(error);
  return new AppError("internal", "XCom Browser hit a fault of its own. Its console has the details.", 500);
}

export function problemOf(thrown: unknown): Problem {
  const { code, message, parameter } = toAppError(thrown);
  return { code, message, ...(parameter && { parameter }) };
}

export type Outcome<T> = { ok: true; value: T } | { ok: false; error: Problem };

/** For pages and server actions, whose thrown errors Next would replace with a generic message. */
export async function attempt<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: problemOf(error) };
  }
}

/** The result of something that refuses bad input by throwing. */
export function checked<T>(work: () => T): { value?: T; problem?: string } {
  try {
    return { value: work() };
  } catch (error) {
    if (isAppError(error)) return { problem: error.message };
    throw error;
  }
}

export const cancelled = () => new AppError("cancelled", "The request was cancelled.", 499);
