import { attempt, type Problem } from "@/lib/errors";
import { type AirflowAccess, getConfig } from "@/lib/settings";
import { airflowClient } from "./client";

export interface AirflowCheck {
  /** Null when the API was not found. */
  version: string | null;
  credentialsWork: boolean;
  /** What is wrong and how to mend it. */
  problem: Problem | null;
}

export const NO_AIRFLOW_URL: Problem = {
  code: "no_airflow_url",
  message:
    "Triggering and editing need Airflow's REST API. Start XCom Browser with --airflow-url, and set XCOM_BROWSER_AIRFLOW_USERNAME and XCOM_BROWSER_AIRFLOW_PASSWORD.",
};

/** Asks Airflow afresh, changes nothing and never throws. */
export async function checkAirflow(
  access: AirflowAccess | undefined = getConfig().airflow,
): Promise<AirflowCheck> {
  if (!access) return { version: null, credentialsWork: false, problem: NO_AIRFLOW_URL };
  const client = airflowClient(access);
  const api = await attempt(() => client.discover());
  if (!api.ok) return { version: null, credentialsWork: false, problem: api.error };
  const listed = await attempt(async () => {
    const response = await client.request(() => ({ path: ["dags"], query: { limit: "1" } }));
    await response.body?.cancel();
  });
  return { version: api.value.version, credentialsWork: listed.ok, problem: listed.ok ? null : listed.error };
}
