import { type AirflowHome, createHome, type Environment, type HomeOptions } from "./home";
import { isAirflow2 } from "./install";

/** Runs each batch of `airflow` commands, then waits until no DAG run is queued or running. */
export async function runCommands(airflow: AirflowHome, ...batches: string[][][]): Promise<void> {
  await airflow.python("run_commands.py", [JSON.stringify(batches)]);
}

/** Creates or upgrades the tables and parses the DAG files once, which saves running a DAG processor. */
export async function migrate(airflow: AirflowHome): Promise<void> {
  await airflow.airflow(["db", "migrate"]);
  await airflow.airflow(["dags", "reserialize"]);
}

export const startScheduler = (airflow: AirflowHome, env?: Environment) =>
  airflow.serve(["scheduler", "--skip-serve-logs"], env);

export const startTriggerer = (airflow: AirflowHome) => airflow.serve(["triggerer", "--skip-serve-logs"]);

export async function startApi(airflow: AirflowHome): Promise<void> {
  const { version, username, password } = airflow;
  if (isAirflow2(version)) {
    const profile = ["-r", "Admin", "-f", "Test", "-l", "Admin", "-e", "admin@example.com"];
    await airflow.airflow(["users", "create", "-u", username, "-p", password, ...profile]);
  }
  await serveApi(airflow);
}

export async function serveApi(airflow: AirflowHome): Promise<void> {
  const { version, airflowUrl } = airflow;
  const [command, api] = isAirflow2(version) ? ["webserver", "v1"] : ["api-server", "v2"];
  const answers = async () => (await fetch(`${airflowUrl}/api/${api}/version`)).ok;
  await airflow.serve([command]).until(`Airflow's ${command}`, answers);
}

export interface AirflowOptions extends HomeOptions {
  /** Only tasks that defer need one. */
  triggerer?: boolean;
}

/** A real Airflow on loopback, with the examples unpaused. Resolves once its REST API answers. */
export async function startAirflow(options: AirflowOptions = {}): Promise<AirflowHome> {
  const airflow = await createHome(options);
  try {
    await migrate(airflow);
    startScheduler(airflow);
    if (options.triggerer) startTriggerer(airflow);
    await startApi(airflow);
    return airflow;
  } catch (error) {
    await airflow.stop();
    throw error;
  }
}
