/** The code of a trigger that Airflow may or may not have carried out. */
export const UNCONFIRMED = "trigger_unconfirmed";

/**
 * A run id in Airflow's own style, chosen before sending so that the run can be looked for if the answer is lost.
 * Random microseconds keep two triggers in one millisecond apart.
 */
export function newRunId(now = new Date()): string {
  const microseconds = String(Math.floor(Math.random() * 1000)).padStart(3, "0");
  return `manual__${now.toISOString().replace("Z", `${microseconds}+00:00`)}`;
}
