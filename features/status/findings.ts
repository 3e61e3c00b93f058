import { opendir } from "node:fs/promises";
import { parseDatabaseUrl, placeOf } from "@/db/database-url";
import { databaseStatus } from "@/db/queries/database-status";
import { lastStartedRun, tasksWithLogs } from "@/db/queries/recent-work";
import { layoutName, read } from "@/db/read";
import { taskLogFacts } from "@/db/runs/tries";
import { AppError, attempt, type Outcome } from "@/lib/errors";
import { type Config, getConfig } from "@/lib/settings";
import { plural } from "@/lib/text/format";
import { type DagSet, OPERATOR, requireViewer, type Scope, type Viewer, withViewer } from "@/lib/viewer";
import { type AirflowCheck, checkAirflow } from "@/rest/check";
import { airflowClient } from "@/rest/client";
import { requireSameRun } from "@/rest/same-airflow";
import { openLog } from "../logs/open";

export interface Finding {
  subject: string;
  /** `off` is a part that was not set up, which is no fault. */
  state: "ok" | "off" | "failed";
  detail: string;
}

const NOT_THE_SAME = {
  state: "failed",
  detail: "Runs would start in another Airflow, and edits are refused.",
} as const;
const ENGINE_NAMES = { postgres: "Postgres", mysql: "MySQL", sqlite: "SQLite" };

async function database({ demo, databaseUrl }: Config, showsPlaces: boolean): Promise<Finding[]> {
  const status = await attempt(databaseStatus);
  if (!status.ok) return [{ subject: "Database", state: "failed", detail: status.error.message }];
  const { engine, engineVersion, layout } = status.value;
  const place = demo
    ? " embedded in the demo"
    : showsPlaces
      ? ` at ${placeOf(parseDatabaseUrl(databaseUrl))}`
      : "";
  return [
    { subject: "Database", state: "ok", detail: `${ENGINE_NAMES[engine]} ${engineVersion}${place}` },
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

async function holdsNoLog(logsDir: string): Promise<boolean> {
  const tasks = await tasksWithLogs();
  for (const task of tasks) {
    const { bytes, source } = await openLog(await read((db) => taskLogFacts(db, task)), { logsDir });
    await bytes.close();
    if (source) return false;
  }
  return tasks.length > 0;
}

async function folderFault(logsDir: string): Promise<string | undefined> {
  try {
    await (await opendir(logsDir)).close();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
  }
  // A database that cannot be read has its own finding.
  const empty = await attempt(() => withViewer(OPERATOR, () => holdsNoLog(logsDir)));
  return empty.ok && empty.value ? "holds none of the logs of this Airflow's last runs" : undefined;
}

/** Why the API and the database cannot be the same Airflow's, where that can be told. */
async function mismatch({ airflow }: Config, api: AirflowCheck): Promise<string | undefined> {
  if (!airflow || !api.version) return undefined;
  const found = await attempt(async () => {
    const layout = await layoutName();
    if (layout[0] !== api.version?.[0]) {
      const message = `The API is of Airflow ${api.version}, but the database has the tables of ${layout}. Check that --database-url and --airflow-url name the same Airflow.`;
      throw new AppError("other_airflow", message);
    }
    const run = await lastStartedRun();
    if (run) await requireSameRun(airflowClient(airflow), run);
  });
  return !found.ok && found.error.code === "other_airflow" ? found.error.message : undefined;
}

async function logs(
  { logsDir }: Config,
  api: AirflowCheck,
  showsPlaces: boolean,
): Promise<Omit<Finding, "subject">> {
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
  const folder = showsPlaces ? logsDir : "the log folder";
  const fault = await folderFault(logsDir);
  const meanwhile = viaApi ? " Logs come from Airflow's REST API meanwhile." : "";
  if (fault) return { state: "failed", detail: `${folder} ${fault}. Check --logs-dir.${meanwhile}` };
  return { state: "ok", detail: `From ${folder}${viaApi ? ", else from Airflow's REST API" : ""}` };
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

async function signIn(
  config: Config,
  viewer: Viewer,
  scope: Outcome<Scope>,
): Promise<Omit<Finding, "subject">> {
  if (!config.signIn)
    return {
      state: "off",
      detail: `Only ${config.ownerOnly ? "the account that started XCom Browser" : "this machine"} can connect. To share, pass --sign-in or --public-url.`,
    };
  if (!scope.ok)
    return { state: "failed", detail: `Your permissions cannot be checked. ${scope.error.message}` };
  if (!viewer.client) return { state: "ok", detail: "People sign in with their Airflow accounts" };
  const { dags, xcoms, undecided } = scope.value;
  if (undecided)
    return {
      state: "ok",
      detail: "This Airflow may decide for each DAG what you read, so it is asked as you open them",
    };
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
  const scope = await attempt(() => viewer.scope([]));
  const showsPlaces = scope.ok && scope.value.everyDag;
  const [found, checked] = await Promise.all([database(config, showsPlaces), checkAirflow()]);
  // With sign-in the command has no credentials of its own to try: people bring theirs.
  const api = config.signIn && checked.version ? { ...checked, credentialsWork: true } : checked;
  const other = await mismatch(config, api);
  return [
    ...found,
    { subject: "Airflow", ...(other ? { state: "failed", detail: other } : version(config, api)) },
    { subject: "Logs", ...(await logs(config, api, showsPlaces)) },
    { subject: "Triggering", ...(other && !config.readOnly ? NOT_THE_SAME : triggering(config, api)) },
    { subject: "Sign-in", ...(await signIn(config, viewer, scope)) },
    ...config.notices.map((detail): Finding => ({ subject: "Setting", state: "failed", detail })),
  ];
}
