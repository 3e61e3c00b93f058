import { opendir } from "node:fs/promises";
import { parseDatabaseUrl, placeOf } from "@/db/database-url";
import { databaseStatus } from "@/db/queries/database-status";
import { type AirflowCheck, checkAirflow } from "@/lib/airflow/check";
import { type DagSet, requireViewer, type Viewer } from "@/lib/auth/viewer";
import { type Config, getConfig } from "@/lib/config";
import { attempt } from "@/lib/errors";
import { plural } from "@/lib/format";

export interface Finding {
  subject: string;
  /** `off` is a part that was not set up, which is no fault. */
  state: "ok" | "off" | "failed";
  detail: string;
}

const ENGINE_NAMES = { postgres: "Postgres", mysql: "MySQL", sqlite: "SQLite" };

async function database({ demo, databaseUrl }: Config): Promise<Finding[]> {
  const status = await attempt(databaseStatus);
  if (!status.ok) return [{ subject: "Database", state: "failed", detail: status.error.message }];
  const { engine, engineVersion, layout } = status.value;
  const place = demo ? "embedded in the demo" : `at ${placeOf(parseDatabaseUrl(databaseUrl))}`;
  return [
    { subject: "Database", state: "ok", detail: `${ENGINE_NAMES[engine]} ${engineVersion} ${place}` },
    { subject: "Layout", state: "ok", detail: `The tables of Airflow ${layout}` },
  ];
}

function version({ demo, airflow }: Config, api: AirflowCheck): Omit<Finding, "subject"> {
  if (demo) return { state: "ok", detail: "None: the demo's runner stands in for it" };
  if (api.version) return { state: "ok", detail: `Version ${api.version} at ${airflow?.url}` };
  if (!airflow)
    return { state: "off", detail: "Its exact version comes from its REST API: pass --airflow-url." };
  return { state: "failed", detail: api.problem?.message ?? "" };
}

async function logs({ logsDir }: Config, api: AirflowCheck): Promise<Omit<Finding, "subject">> {
  const viaApi = api.credentialsWork;
  if (!logsDir) {
    return viaApi
      ? { state: "ok", detail: "From Airflow's REST API. With --logs-dir, large logs open faster." }
      : {
          state: "off",
          detail:
            "Pass --logs-dir with Airflow's base_log_folder, or connect its REST API with --airflow-url.",
        };
  }
  try {
    await (await opendir(logsDir)).close();
    return { state: "ok", detail: `From ${logsDir}${viaApi ? ", else from Airflow's REST API" : ""}` };
  } catch (error) {
    const cause = `${logsDir} cannot be read (${(error as NodeJS.ErrnoException).code})`;
    return viaApi
      ? { state: "ok", detail: `From Airflow's REST API, because ${cause}.` }
      : { state: "failed", detail: `${cause}. Check --logs-dir.` };
  }
}

function triggering(
  { demo, readOnly, airflow, signIn }: Config,
  api: AirflowCheck,
): Omit<Finding, "subject"> {
  if (readOnly) return { state: "off", detail: "Turned off by --read-only." };
  if (demo) return { state: "ok", detail: "The demo's runner executes the examples" };
  if (signIn && api.version) return { state: "ok", detail: "Everyone triggers and edits as themselves" };
  if (api.credentialsWork)
    return { state: "ok", detail: "Airflow accepts the credentials; it checks permissions at each trigger" };
  return { state: airflow ? "failed" : "off", detail: api.problem?.message ?? "" };
}

async function signIn(config: Config, viewer: Viewer): Promise<Omit<Finding, "subject">> {
  if (!config.signIn)
    return { state: "off", detail: "Only this machine can connect. To share, pass --public-url." };
  if (!viewer.client) return { state: "ok", detail: "People sign in with their Airflow accounts" };
  const { dags, xcoms } = await viewer.scope();
  const count = (set: DagSet) => (set === "all" ? "all DAGs" : plural(set.length, "DAG"));
  return {
    state: "ok",
    detail: `Airflow lets you read the runs of ${count(dags)} and the XComs of ${count(xcoms)}`,
  };
}

/** What the status page and `xcom-browser check` both report. */
export async function findings(): Promise<Finding[]> {
  const config = getConfig();
  const viewer = requireViewer();
  const [found, checked] = await Promise.all([database(config), checkAirflow()]);
  // With sign-in the command has no credentials of its own to try: people bring theirs.
  const api = config.signIn && checked.version ? { ...checked, credentialsWork: true } : checked;
  return [
    ...found,
    { subject: "Airflow", ...version(config, api) },
    { subject: "Logs", ...(await logs(config, api)) },
    { subject: "Triggering", ...triggering(config, api) },
    { subject: "Sign-in", ...(await signIn(config, viewer)) },
    ...config.notices.map((detail): Finding => ({ subject: "Setting", state: "failed", detail })),
  ];
}
