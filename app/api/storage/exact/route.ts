import { countStorage } from "@/db/storage/count";
import { toAppError } from "@/lib/errors";
import { toWebStream } from "@/lib/values/stream";
import { route } from "../../route-helpers";

const line = (value: unknown) => Buffer.from(`${JSON.stringify(value)}\n`);

/** The status has been sent by the time a slice can fail, so a failure is the last line. */
async function* lines(signal: AbortSignal) {
  try {
    for await (const step of countStorage(signal)) yield line(step);
  } catch (error) {
    const { code, message } = toAppError(error);
    yield line({ error: { code, message } });
  }
}

export const GET = route(
  null,
  ({ signal }) =>
    new Response(toWebStream(lines(signal)), { headers: { "Content-Type": "application/x-ndjson" } }),
);
