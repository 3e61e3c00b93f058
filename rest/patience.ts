import { setTimeout } from "node:timers/promises";
import { AppError, cancelled } from "@/lib/errors";

const LONGEST_WAIT_MS = 20_000;
const MAX_TRIES = 5;

function askedWaitMs({ headers, status }: Response, tries: number, reads: boolean): number | undefined {
  const asked = headers.get("retry-after")?.trim() ?? "";
  const ms = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  if (status === 429) return Number.isNaN(ms) ? 250 * 2 ** tries : ms;
  // After a 503 a change may have been made.
  return status === 503 && reads && !Number.isNaN(ms) ? ms : undefined;
}

/** Once Airflow asks for a pause, no call of these credentials is made until it has passed. */
export class Patience {
  private notBefore = 0;

  async repeat(call: () => Promise<Response>, reads: boolean, signal?: AbortSignal): Promise<Response> {
    for (let tries = 1; ; tries++) {
      for (let left = this.notBefore - Date.now(); left > 0; left = this.notBefore - Date.now()) {
        if (left > LONGEST_WAIT_MS) throw busy(left);
        await setTimeout(left, undefined, { signal }).catch(() => Promise.reject(cancelled()));
      }
      const response = await call();
      const waitMs = askedWaitMs(response, tries, reads);
      if (waitMs === undefined) return response;
      await response.body?.cancel();
      this.notBefore = Math.max(this.notBefore, Date.now() + waitMs);
      if (tries === MAX_TRIES) throw busy(waitMs);
    }
  }
}

function busy(waitMs: number): AppError {
  const message = `Airflow asks for fewer requests. Try again in ${Math.max(1, Math.ceil(waitMs / 1000))} s.`;
  return new AppError("airflow_busy", message, 503);
}
