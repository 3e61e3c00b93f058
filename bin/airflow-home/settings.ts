import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { AppError } from "@/lib/errors";
import { optionOf, parseIni } from "./ini";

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
  /** Again until nothing changes, as Airflow does, but with an end. */
  function expand(value: string, rounds = 10): string {
    const next = expandHome(
      value.replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced, bare) => variables[braced ?? bare] ?? whole),
    );
    return next === value || rounds === 0 ? next : expand(next, rounds - 1);
  }

  /** Places are `section option`; later ones are deprecated spellings. */
  function get(...places: string[]): string | Indirect | undefined {
    const names = places.map((place) => place.split(" ") as [string, string]);
    // Of these settings, Airflow takes only the database's URL from a command or a secrets backend.
    const suffixes = names[0]?.[1] === "sql_alchemy_conn" ? ["", "_cmd", "_secret"] : [""];
    const fromEnv = names.flatMap(([section, option]) =>
      suffixes.map((suffix) => {
        const label = `AIRFLOW__${section.replace(".", "_")}__${option}${suffix}`.toUpperCase();
        return { label, suffix, read: () => env[label] };
      }),
    );
    const fromFile = suffixes.flatMap((suffix) =>
      names.map(([section, option]) => ({
        label: `[${section}] ${option}${suffix}`,
        suffix,
        read: () => optionOf(ini, section, option + suffix),
      })),
    );
    const found = [...fromEnv, ...fromFile].find(({ read }) => read() !== undefined);
    if (found?.suffix) return new Indirect(found.label);
    return expand(found?.read()?.trim() ?? "") || undefined;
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
    "sensitive-names": get("core sensitive_var_conn_names", "admin sensitive_variable_fields"),
  };
}
