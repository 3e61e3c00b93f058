import { randomBytes } from "node:crypto";
import { type AirflowVersion, isAirflow2 } from "./install";

export const USERNAME = "admin";

/** Sections of `airflow.cfg`. */
export type Settings = Record<string, Record<string, string | number>>;

interface Site {
  version: AirflowVersion;
  databaseUrl: string;
  port: number;
  secret: string;
  fab?: boolean;
}

/** Loopback only, few processes, and little work while idle. */
export function airflowSettings({ version, databaseUrl, port, secret, fab }: Site): Settings {
  const url = `http://127.0.0.1:${port}`;
  const isSqlite = databaseUrl.startsWith("sqlite");
  const core = {
    executor: isSqlite && isAirflow2(version) ? "SequentialExecutor" : "LocalExecutor",
    parallelism: isSqlite ? 1 : 3,
    load_examples: "False",
    dags_are_paused_at_creation: "False",
    dagbag_import_timeout: 300,
    fernet_key: `${randomBytes(32).toString("base64url")}=`,
  };
  const database = { sql_alchemy_conn: databaseUrl.replace(/^mysql:/, "mysql+pymysql:") };
  const scheduler = { scheduler_idle_sleep_time: 0.5 };

  if (isAirflow2(version)) {
    return {
      core: { ...core, dag_file_processor_timeout: 300 },
      database: { ...database, load_default_connections: "False" },
      scheduler: {
        ...scheduler,
        parsing_processes: 1,
        min_file_process_interval: 3600,
        schedule_after_task_execution: "False",
      },
      api: { auth_backends: "airflow.api.auth.backend.basic_auth,airflow.api.auth.backend.session" },
      webserver: {
        base_url: url,
        web_server_host: "127.0.0.1",
        web_server_port: port,
        workers: 1,
        worker_refresh_batch_size: 0,
        web_server_master_timeout: 600,
        web_server_worker_timeout: 600,
        secret_key: secret,
      },
    };
  }
  return {
    core: {
      ...core,
      ...(fab && { auth_manager: "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager" }),
      simple_auth_manager_users: `${USERNAME}:admin,viewer:viewer`,
      execution_api_server_url: `${url}/execution/`,
    },
    database,
    scheduler,
    api: { base_url: url, host: "127.0.0.1", port, workers: 1, secret_key: secret },
    api_auth: { jwt_secret: secret },
    workers: { execution_api_timeout: 60 },
  };
}

export function toIni(settings: Settings): string {
  return Object.entries(settings)
    .flatMap(([section, options]) => [
      `[${section}]`,
      ...Object.entries(options).map(([name, value]) => `${name} = ${value}`),
      "",
    ])
    .join("\n");
}
