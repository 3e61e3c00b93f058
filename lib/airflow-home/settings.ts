import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { AppError } from "../errors";
import { parseIni } from "./ini";

export type Environment = Record<string, string | undefined>;

/** A setting that Airflow gets from a command or a secrets backend. Neither is ever run or asked. */
export class Indirect {
  constructor(readonly name: string) {}
}

export type HomeOption =
  "database-url" | "database-schema" | "airflow-url" | "logs-dir" | "xcom-store" | "sensitive-names";

export const expandHome = (path: string) => path.replace(/^~(?=$|\/)/, homedir());

const configFileOf = (home: string, env: Environment) =>
  expandHome(env.AIRFLOW_CONFIG ?? join(home, "airflow.cfg"));

/** The home that Airflow itself would use on this machine, if it has ever run. */
export function findAirflowHome(env: Environment): string | undefined {
  const home = resolve(expandHome(env.AIRFLOW_HOME ?? "~/airflow"));
  return existsSync(configFileOf(home, env)) ? home : undefined;
}

/** The product's options as Airflow's own configuration gives them: environment, then file, then defaults. */
export function readAirflowHome(
  home: string,
  env: Environment,
): Record<HomeOption, string | Indirect | undefined> {
  const file = configFileOf(home, env);
  const hasVariables = Object.keys(env).some((name) => name.startsWith("AIRFLOW__"));
  if (!existsSync(file) && !hasVariables && !existsSync(join(home, "airflow.db"))) {
    throw new AppError(
      "bad_airflow_home",
      `There is no ${file}. Give --airflow-home the folder that holds airflow.cfg.`,
    );
  }
  const ini = parseIni(existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "");
  const variables: Environment = { ...env, AIRFLOW_HOME: home };
  const expand = (value: string) =>
    expandHome(value.trim()).replace(
      /\$(?:\{(\w+)\}|(\w+))/g,
      (whole, braced, bare) => variables[braced ?? bare] ?? whole,
    );

  /** Places are `section option`; later ones are deprecated spellings. */
  function get(...places: string[]): string | Indirect | undefined {
    const names = places.map((place) => place.split(" ") as [string, string]);
    const fromEnv = (suffix: string) =>
      names.map(([section, option]) => {
        const label = `AIRFLOW__${section.replace(".", "_")}__${option}${suffix}`.toUpperCase();
        return { label, suffix, value: env[label] };
      });
    const fromFile = (suffix: string) =>
      names.map(([section, option]) => ({
        label: `[${section}] ${option}${suffix}`,
        suffix,
        value: (ini.get(section) ?? ini.get("DEFAULT"))?.get(option + suffix),
      }));
    const suffixes = ["", "_cmd", "_secret"];
    const found = [...suffixes.flatMap(fromEnv), ...suffixes.flatMap(fromFile)].find(
      ({ value }) => value !== undefined,
    );
    if (found?.suffix) return new Indirect(found.label);
    return (found?.value && expand(found.value)) || undefined;
  }

  const baseUrl = get("api base_url", "webserver base_url");
  const port = get("api port", "webserver web_server_port");
  // Airflow 2 writes this default into the file, where it stays when only the port is changed.
  const usesBaseUrl = baseUrl !== undefined && baseUrl !== "http://localhost:8080";
  const local = `http://localhost:${typeof port === "string" ? port : 8080}`;
  const isPrefix = typeof baseUrl === "string" && baseUrl.startsWith("/");
  return {
    "database-url":
      get("database sql_alchemy_conn", "core sql_alchemy_conn") ?? `sqlite:///${join(home, "airflow.db")}`,
    "database-schema": get("database sql_alchemy_schema", "core sql_alchemy_schema"),
    "airflow-url": isPrefix ? local + baseUrl : usesBaseUrl ? baseUrl : local,
    "logs-dir": get("logging base_log_folder", "core base_log_folder") ?? join(home, "logs"),
    "xcom-store": get("common.io xcom_objectstorage_path"),
    "sensitive-names": get("core sensitive_var_conn_names"),
  };
}
