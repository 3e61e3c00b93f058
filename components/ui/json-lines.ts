"use client";

import { AppError } from "@/lib/errors";
import type { Problem } from "@/lib/problem";
import { fetchOk } from "./use-api";

/** The steps of an answer that comes as JSON Lines, up to the one that is its last. */
export async function* fetchLines<Step extends object>(
  url: string,
  signal: AbortSignal,
  isLast: (step: Step) => boolean,
): AsyncGenerator<Step> {
  const reader = (await fetchOk(url, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const step: Step | { error: Problem } = JSON.parse(line);
      if ("error" in step) throw new AppError(step.error.code, step.error.message);
      yield step;
      if (isLast(step)) return;
    }
  }
  throw new AppError(
    "unreachable",
    "The answer was cut off. Check that XCom Browser is still running, then try again.",
  );
}
