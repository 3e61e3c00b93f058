import { opendir } from "node:fs/promises";
import type { AirflowCheck } from "@/lib/airflow/control";
import { runHasEnded } from "@/lib/airflow/run";
import { AppError, attempt, type Outcome, problemOf } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { NO_AIRFLOW_URL } from "@/lib/operations/operation";
import type { Settings } from "@/lib/settings";
import type { Source } from "@/lib/source";
import { plural } from "@/lib/text/format";
import { type DagSet, OPERATOR, type Scope, type Viewer } from "@/lib/viewer";
import { openLog } from "../logs/open";

interface Finding {
  subject: string;
  /** `off` is a part that was not set up, which is no fault. */
  state: "ok" | "off" | "failed";
  detail: string;
}

const NOT_THE_SAME = {
  state: "failed",
  detail: "Runs would start in another Airflow, and edits are refused.",
} as const;
const NO_API: AirflowCheck = { version: null, credentialsWork: false, problem: problemOf(NO_AIRFLOW_URL) };
const SAMPLE = { runs: 10, tasks: 20 };

async function sourceFindings(source: Source, showsPlaces: boolean): Promise<Finding[]> {
  const status = await attempt(() => source.status(showsPlaces));
  if (!status.ok) return [{ subject: source.name, state: "failed", detail: status.error.message }];
  return status.value.map((found) => ({ ...found, state: "ok" }));
}

const startedRuns = async (source: Source) =>
  (await source.runs({ limit: SAMPLE.runs })).rows.filter((run) => run.startDate && !run.isTest);

function version({ demo, airflowUrl }: Settings, api: AirflowCheck): Omit<Finding, "subject"> {
  if (demo) return { state: "ok", detail: "None: the demo's runner stands in for it" };
  if (api.version) return { state: "ok", detail: `Version ${api.version} at ${airflowUrl}` };
  if (!airflowUrl)
    return { state: "off", detail: "Its exact version comes from its REST API: pass --airflow-url." };
  return { state: "failed", detail: api.problem?.message ?? "" };
}

/** Going by one task of each of the last runs that ran to its end, and so wrote a log. */
async function holdsNoLog(source: Source, logsDir: string): Promise<boolean> {
  let looked = false;
  for (const run of await startedRuns(source)) {
    const task = (await source.tasks(run, { limit: SAMPLE.tasks })).find(
      (task) =>
        runHasEnded({ state: task.state ?? "" }) && task.tryNumber > 0 && !task.operator?.includes("Empty"),
    );
    if (!task) continue;
    const log = await openLog(await source.tries({ ...run, ...task }), { logsDir });
    await log.bytes.close();
    if (log.source) return false;
    looked = true;
  }
  return looked;
}

async function folderFault(source: Source, logsDir: string): Promise<string | undefined> {
  try {
    await (await opendir(logsDir)).close();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
  }
  // A database that cannot be read has its own finding.
  const empty = await attempt(() => holdsNoLog(source.unrestricted(), logsDir));
  return empty.ok && empty.value ? "holds none of the logs of this Airflow's last runs" : undefined;
}

/** Why the API and the database cannot be the same Airflow's, where that can be told. */
async function mismatch(
  { source, airflow, settings }: Context,
  api: AirflowCheck,
): Promise<string | undefined> {
  if (!airflow || !api.version || settings.demo) return undefined;
  const found = await attempt(async () => {
    const { major } = await source.about();
    if (String(major) !== api.version?.[0]) {
      const message = `The API is of Airflow ${api.version}, but the database has the tables of Airflow ${major}. Check that --database-url and --airflow-url name the same Airflow.`;
      throw new AppError("other_airflow", message);
    }
    const [run] = await startedRuns(source);
    if (run) await airflow.requireRun(run);
  });
  return !found.ok && found.error.code === "other_airflow" ? found.error.message : undefined;
}

async function logs(
  { source, settings: { logsDir, demo } }: Context,
  api: AirflowCheck,
  showsPlaces: boolean,
): Promise<Omit<Finding, "subject">> {
  const viaApi = api.credentialsWork && !demo;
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
  const fault = await folderFault(source, logsDir);
  const meanwhile = viaApi ? " Logs come from Airflow's REST API meanwhile." : "";
  if (fault) return { state: "failed", detail: `${folder} ${fault}. Check --logs-dir.${meanwhile}` };
  return { state: "ok", detail: `From ${folder}${viaApi ? ", else from Airflow's REST API" : ""}` };
}

function triggering(
  { demo, readOnly, airflowUrl, signIn }: Settings,
  api: AirflowCheck,
): Omit<Finding, "subject"> {
  if (readOnly) return { state: "off", detail: "Turned off by --read-only." };
  if (demo) return { state: "ok", detail: "The demo's runner executes the examples" };
  if (signIn && api.version) return { state: "ok", detail: "Everyone triggers and edits as themselves" };
  if (api.credentialsWork)
    return { state: "ok", detail: "Airflow accepts the credentials; it checks permissions at each trigger" };
  return { state: airflowUrl ? "failed" : "off", detail: api.problem?.message ?? "" };
}

function signIn(settings: Settings, viewer: Viewer, scope: Outcome<Scope>): Omit<Finding, "subject"> {
  if (!settings.signIn)
    return {
      state: "off",
      detail: `Only ${settings.ownerOnly ? "the account that started XCom Browser" : "this machine"} can connect. To share, pass --sign-in or --public-url.`,
    };
  if (!scope.ok)
    return { state: "failed", detail: `Your permissions cannot be checked. ${scope.error.message}` };
  if (viewer === OPERATOR) return { state: "ok", detail: "People sign in with their Airflow accounts" };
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
export async function findings(context: Context): Promise<Finding[]> {
  const { source, viewer, airflow, settings } = context;
  const scope = await attempt(() => viewer.scope([]));
  const showsPlaces = scope.ok && scope.value.everyDag;
  const [found, checked] = await Promise.all([
    sourceFindings(source, showsPlaces),
    airflow?.check() ?? NO_API,
  ]);
  // With sign-in the command has no credentials of its own to try: people bring theirs.
  const api = settings.signIn && checked.version ? { ...checked, credentialsWork: true } : checked;
  const other = await mismatch(context, api);
  return [
    ...found,
    { subject: "Airflow", ...(other ? { state: "failed", detail: other } : version(settings, api)) },
    { subject: "Logs", ...(await logs(context, api, showsPlaces)) },
    { subject: "Triggering", ...(other && !settings.readOnly ? NOT_THE_SAME : triggering(settings, api)) },
    { subject: "Sign-in", ...signIn(settings, viewer, scope) },
    ...settings.notices.map((detail): Finding => ({ subject: "Setting", state: "failed", detail })),
  ];
}
