import type { StartedRun } from "@/lib/airflow/control";
import { AppError, isAppError } from "@/lib/errors";
import { type AirflowClient, runPath } from "./client";
import { jsonBody } from "./http";

/** Two Airflows can have runs with the same ids, but not runs that started in the same millisecond. */
export async function requireSameRun(client: AirflowClient, run: StartedRun): Promise<void> {
  const inApi = await client
    .request(() => ({ path: runPath(run) }))
    .then(jsonBody, (error) => {
      if (isAppError(error) && error.status === 404) return undefined;
      throw error;
    });
  const started = inApi?.start_date;
  const differs =
    typeof started === "string" &&
    run.startDate !== null &&
    Date.parse(started) !== Date.parse(run.startDate);
  if (inApi && !differs) return;
  const fact = inApi ? "started at another time according to" : "is unknown to";
  const message = `The database's run ${run.runId} of ${run.dagId} ${fact} the Airflow at ${client.access.url}. Check that --database-url and --airflow-url name the same Airflow.`;
  throw new AppError("other_airflow", message, 409);
}
