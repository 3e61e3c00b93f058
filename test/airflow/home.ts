import { randomBytes } from "node:crypto";
import { copyFile, cp, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startMysql } from "../support/servers/mysql";
import { startPostgres } from "../support/servers/postgres";
import {
  type DatabaseServer,
  freePort,
  ROOT,
  run,
  type Service,
  startService,
} from "../support/servers/process";
import { type AirflowVersion, installAirflow, NEWEST } from "./install";
import { airflowSettings, toIni, USERNAME } from "./settings";

export const ENGINES = ["postgres", "mysql", "sqlite"] as const;
type Engine = (typeof ENGINES)[number];
export type Environment = Record<string, string>;

const PYTHON_FOLDER = path.join(import.meta.dirname, "python");

export interface HomeOptions {
  version?: AirflowVersion;
  engine?: Engine;
  /** DAGs to add to the examples: names of files in `test/airflow/dags/` without `.py`, or absolute paths. */
  extraDags?: string[];
  /** For every Airflow process: `AIRFLOW__*` settings, `COINGECKO_URL`. */
  env?: Environment;
  /** The FAB auth manager on Airflow 3 too. */
  fab?: boolean;
}

/** An Airflow home with its configuration, DAG files and an empty database. No Airflow process runs yet. */
export interface AirflowHome {
  version: AirflowVersion;
  engine: Engine;
  home: string;
  venv: string;
  logsDir: string;
  databaseUrl: string;
  databaseServer?: DatabaseServer;
  airflowUrl: string;
  username: string;
  /** Also that of the read-only user `viewer` on Airflow 3. */
  password: string;
  /** Runs an `airflow` command to its end. */
  airflow(args: string[]): Promise<string>;
  /** Runs a script of `test/airflow/python/` in this Airflow's environment. */
  python(script: string, args?: string[], env?: Environment): Promise<string>;
  /** Starts a long-running `airflow` command. */
  serve(args: [string, ...string[]], env?: Environment): Service;
  /** Stops every process, then deletes the home and the database. */
  stop(): Promise<void>;
}

function environment(home: string, venv: string, extra: Environment = {}): NodeJS.ProcessEnv {
  // The user's own AIRFLOW__* variables would point these processes at the user's own database.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("AIRFLOW"));
  return {
    ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv),
    AIRFLOW_HOME: home,
    AIRFLOW__CORE__HOSTNAME_CALLABLE: "harness.hostname",
    PATH: `${path.join(venv, "bin")}${path.delimiter}${process.env.PATH}`,
    PYTHONPATH: PYTHON_FOLDER,
    PYTHONDONTWRITEBYTECODE: "",
    LOGNAME: "airflow",
    TZ: "UTC",
    ...extra,
  };
}

export async function createHome(options: HomeOptions = {}): Promise<AirflowHome> {
  const { version = NEWEST, engine = "postgres", extraDags = [] } = options;
  const venv = await installAirflow(version, options.fab);
  const databaseServer = await { postgres: startPostgres, mysql: startMysql, sqlite: () => undefined }[
    engine
  ]();
  const home = await realpath(await mkdtemp(path.join(tmpdir(), "xcom-airflow-")));
  const databaseUrl = databaseServer?.url ?? `sqlite:///${path.join(home, "airflow.db")}`;
  const port = await freePort();
  const password = randomBytes(12).toString("hex");

  const secret = randomBytes(64).toString("hex");
  const settings = airflowSettings({ version, databaseUrl, port, secret, fab: options.fab });
  await writeFile(path.join(home, "airflow.cfg"), toIni(settings));
  await writeFile(
    path.join(home, "simple_auth_manager_passwords.json.generated"),
    JSON.stringify({ [USERNAME]: password, viewer: password }),
  );
  await cp(path.join(ROOT, "examples/dags"), path.join(home, "dags"), { recursive: true });
  for (const name of extraDags) {
    const file = path.isAbsolute(name) ? name : path.join(import.meta.dirname, "dags", `${name}.py`);
    await copyFile(file, path.join(home, "dags", path.basename(file)));
  }

  const services: Service[] = [];
  const inHome = (env?: Environment) => ({
    cwd: home,
    env: environment(home, venv, { ...options.env, ...env }),
  });
  const command = path.join(venv, "bin/airflow");
  return {
    version,
    engine,
    home,
    venv,
    logsDir: path.join(home, "logs"),
    databaseUrl,
    databaseServer,
    airflowUrl: `http://127.0.0.1:${port}`,
    username: USERNAME,
    password,
    airflow: (args) => run(command, args, inHome()),
    python: (script, args = [], env) =>
      run(path.join(venv, "bin/python"), [path.resolve(PYTHON_FOLDER, script), ...args], inHome(env)),
    serve(args, env) {
      const service = startService(command, args, {
        ...inHome(env),
        logFile: path.join(home, `${args[0]}.out`),
      });
      services.push(service);
      return service;
    },
    async stop() {
      await Promise.all(services.map((service) => service.stop()));
      await databaseServer?.stop();
      await rm(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
