import { createHome } from "@/test/airflow/home";
import { startApi } from "@/test/airflow/start";
import { execute } from "@/test/support/fixtures";
import { getJson, timed } from "./measure";
import type { Site } from "./site";

const APPLICATION = "airflow-bench";

/** The newest Airflow's API server, with its default single worker, on the site's own database and logs. */
export async function startRival(site: Site) {
  const env = {
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: site.databaseUrl,
    AIRFLOW__LOGGING__BASE_LOG_FOLDER: site.logsDir,
    PGAPPNAME: APPLICATION,
  };
  const home = await createHome({ engine: "sqlite", env });
  const startMs = await timed(() => startApi(home));
  const { access_token: token } = await getJson<{ access_token: string }>(`${home.airflowUrl}/auth/token`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ username: home.username, password: home.password }),
  });
  /** Airflow goes on with a query whose client has left, which would slow every later trial. */
  const cancelQueries = () =>
    execute(
      site.databaseUrl,
      `select pg_cancel_backend(pid) from pg_stat_activity where application_name = '${APPLICATION}' and state = 'active'`,
    );
  return {
    version: home.version,
    url: home.airflowUrl,
    token,
    startMs,
    signedIn: { headers: { Authorization: `Bearer ${token}` } },
    /** The list request of Airflow's own XComs page. */
    listUrl: (params: Record<string, string> = {}) =>
      `${home.airflowUrl}/api/v2/dags/~/dagRuns/~/taskInstances/~/xcomEntries?${new URLSearchParams({ exclude_internal_keys: "true", limit: "50", offset: "0", ...params })}`,
    cancelQueries,
    // In this order, or requests that were waiting would start new queries.
    stop: () => home.stop().then(cancelQueries),
  };
}

export type Rival = Awaited<ReturnType<typeof startRival>>;
