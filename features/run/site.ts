import type { AirflowSite } from "@/lib/airflow/links";
import type { Context } from "@/lib/operations/operation";

/** Airflow's own interface, when its address is known. The source tells its version, so the API may be down. */
export async function airflowSite({ source, settings }: Context): Promise<AirflowSite | null> {
  return settings.airflowUrl ? { url: settings.airflowUrl, major: (await source.about()).major } : null;
}
