import { isBefore } from "@/lib/airflow/version";
import type { AirflowApi } from "../client";
import { DEFAULT_TIMEOUT_MS, jsonBody, send } from "../http";

/**
 * Whether Airflow's auth manager is FAB, whose permissions on runs and XComs hold for all of a person's DAGs.
 * AWS's and Keycloak's decide DAG by DAG, and so does the simple one where DAGs belong to teams.
 */
export async function usesFab(url: string, { generation, version }: AirflowApi): Promise<boolean> {
  if (isBefore(version, "2.8")) return true;
  const path = generation === 1 ? "/api/v1/roles" : "/auth/openapi.json";
  const response = await send(url + path, {}, DEFAULT_TIMEOUT_MS).catch(() => undefined);
  const body = response && (await jsonBody(response));
  // Airflow 2 answers 400 under any other manager, before it asks who is calling.
  if (generation === 1) return [401, 403].includes(response?.status ?? 0) && typeof body?.title === "string";
  return (body?.info as { title?: unknown } | undefined)?.title === "FAB auth manager API";
}
