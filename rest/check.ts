import type { AirflowCheck } from "@/lib/airflow/control";
import { attempt } from "@/lib/errors";
import type { AirflowClient } from "./client";

export async function checkAirflow(client: AirflowClient): Promise<AirflowCheck> {
  const api = await attempt(() => client.discover());
  if (!api.ok) return { version: null, credentialsWork: false, problem: api.error };
  const listed = await attempt(async () => {
    const response = await client.request(() => ({ path: ["dags"], query: { limit: "1" } }));
    await response.body?.cancel();
  });
  return { version: api.value.version, credentialsWork: listed.ok, problem: listed.ok ? null : listed.error };
}
