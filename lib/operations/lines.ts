import { problemOf } from "../errors";
import { toWebStream } from "../values/stream";
import type { Download } from "./operation";

/** A download of JSON Lines. The status has been sent by the time a step can fail, so a failure is the last line. */
export function jsonLines(steps: AsyncIterable<unknown>): Download {
  const line = (value: unknown) => Buffer.from(`${JSON.stringify(value)}\n`);
  async function* lines() {
    try {
      for await (const step of steps) yield line(step);
    } catch (error) {
      yield line({ error: problemOf(error) });
    }
  }
  return { body: toWebStream(lines()), mediaType: "application/x-ndjson" };
}
