import type { AirflowControl, TriggerRequest } from "@/lib/airflow/control";
import { UNANSWERED_CODES } from "@/lib/airflow/control";
import { AppError, attempt, isAppError } from "@/lib/errors";
import { confText, parseConf } from "./conf";
import type { Submission, Triggered } from "./models";
import { UNCONFIRMED } from "./submission";

/** Makes the run at most once, however the answer is lost. */
export async function submitTrigger(control: AirflowControl, data: Submission): Promise<Triggered> {
  const { unpause, repeated, ...named } = data;
  const request = { ...named, conf: confText(parseConf(data.conf)) };
  const run = { dagId: data.dagId, runId: data.runId };

  const existed = await control.runExists(run);
  if (existed && !repeated) {
    throw new AppError(
      "run_exists",
      `${run.dagId} already has a run ${run.runId}. Choose another run id.`,
      409,
    );
  }
  if (!existed) await sendOnce(control, request);
  // After the trigger, so that a refused one starts no schedule.
  const unpaused = unpause ? await attempt(() => control.unpause(run.dagId)) : undefined;

  const warnings = [
    existed && "The earlier request did reach Airflow, so nothing was sent again.",
    unpaused && !unpaused.ok && `The run was made, but the DAG is still paused. ${unpaused.error.message}`,
  ];
  return { run, warning: warnings.filter(Boolean).join(" ") || undefined };
}

async function sendOnce(control: AirflowControl, request: TriggerRequest & { runId: string }): Promise<void> {
  try {
    await control.trigger(request);
  } catch (error) {
    if (!isAppError(error) || !UNANSWERED_CODES.includes(error.code)) throw error;
    if (await control.runExists(request).catch(() => false)) return;
    const message = `${error.message} The run may still appear. Triggering again looks for ${request.runId} first, so it is never made twice.`;
    throw new AppError(UNCONFIRMED, message, error.status);
  }
}
