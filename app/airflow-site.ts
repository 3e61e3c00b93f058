import { layoutName } from "@/db/read";
import type { AirflowSite } from "@/lib/airflow/links";
import { getConfig } from "@/lib/settings";

/** Airflow's own interface, when its address is known. The database tells its version, so the API may be down. */
export async function airflowSite(): Promise<AirflowSite | null> {
  const { airflow } = getConfig();
  if (!airflow) return null;
  return { url: airflow.url, major: (await layoutName()) === "2.x" ? 2 : 3 };
}
