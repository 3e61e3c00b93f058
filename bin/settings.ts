import { resolve } from "node:path";
import { parseDatabaseUrl } from "@/db/database-url";
import { AppError } from "@/lib/errors";
import type { Settings } from "@/lib/settings";
import type { AirflowAccess } from "@/rest/sign-in";
import {
  type Environment,
  expandHome,
  type HomeOption,
  Indirect,
  readAirflowHome,
} from "./airflow-home/settings";
import { type OptionName, type Options, variableOf } from "./options";
import { type SignInSettings, signInSettings } from "./sign-in-settings";

export interface Config extends Omit<Settings, "demo" | "airflowUrl"> {
  /** Absent for the demo. */
  databaseUrl?: string;
  databaseSchema?: string;
  /** The database is PGlite, as the demo's is. */
  embedded?: boolean;
  airflow?: AirflowAccess;
}

export interface Setup {
  config: Config;
  host: string;
  port: number;
  dataDir: string;
  signIn?: SignInSettings;
}

const invalid = (name: OptionName, cause: string) => new AppError("bad_option", `--${name} ${cause}.`);
const pathOf = (typed: string) => resolve(expandHome(typed));

function numberIn(options: Options, name: OptionName, fallback: number, min: number, max: number): number {
  const value = Number(options[name] ?? fallback);
  if (value >= min && value <= max) return value;
  throw invalid(name, `must be a number from ${min} to ${max}, not "${options[name]}"`);
}

function switchedOn(options: Options, name: OptionName): boolean {
  const value = options[name] ?? "false";
  if (/^(1|true|yes|on|0|false|no|off)$/i.test(value)) return /^(1|true|yes|on)$/i.test(value);
  throw new AppError("bad_option", `${variableOf(name)} must be true or false, not "${value}".`);
}

function webAddress(name: OptionName, typed: string): URL {
  const url = URL.parse(/^[a-z]+:\/\//i.test(typed) ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid(name, "must be an address like http://localhost:8080");
  if (url.username || url.password)
    throw invalid(name, "must not hold a user name or password; see xcom-browser --help");
  return url;
}

function airflowAccess(typed: string, env: Environment): AirflowAccess {
  const { origin, pathname } = webAddress("airflow-url", typed);
  return {
    url: origin + pathname.replace(/(\/api\/v[12]|\/home)?\/*$/, ""),
    username: env[variableOf("airflow-username")]?.trim() || undefined,
    // An env file saved on Windows leaves a CR at the end of each value.
    password: env[variableOf("airflow-password")]?.replace(/\r$/, "") || undefined,
    token: env[variableOf("airflow-token")]?.trim() || undefined,
  };
}

/** Fills in what was not given from Airflow's own configuration. */
function withAirflowHome(given: Options, env: Environment): { options: Options; notices: string[] } {
  const options = { ...given };
  const notices: string[] = [];
  if (!given["airflow-home"]) return { options, notices };
  for (const [key, value] of Object.entries(readAirflowHome(pathOf(given["airflow-home"]), env))) {
    const name = key as HomeOption;
    if (!(value instanceof Indirect)) {
      options[name] =
        name === "sensitive-names" ? `${given[name] ?? ""},${value ?? ""}` : (given[name] ?? value);
    } else if (!given[name]) {
      const notice = `Airflow takes a setting from ${value.name}, which XCom Browser does not follow. Pass its value as --${name} or ${variableOf(name)}.`;
      if (name === "database-url") throw new AppError("indirect_setting", notice);
      notices.push(notice);
    }
  }
  return { options, notices };
}

export function resolveSettings(given: Options, env: Environment): Setup {
  const { options, notices } = withAirflowHome(given, env);
  const databaseUrl = options["database-url"];
  if (databaseUrl) parseDatabaseUrl(databaseUrl);
  const needsDatabase = (["database-schema", "airflow-url", "logs-dir"] as const).find(
    (name) => options[name],
  );
  if (!databaseUrl && needsDatabase)
    throw invalid(needsDatabase, "needs --database-url too: XComs are read from Airflow's database");

  const port = numberIn(options, "port", 3000, 0, 65535);
  if (!Number.isInteger(port)) throw invalid("port", "must be a whole number");
  const host = options.host?.toLowerCase().replace(/^\[(.*)\]$/, "$1") ?? "127.0.0.1";
  const airflow = options["airflow-url"] ? airflowAccess(options["airflow-url"], env) : undefined;
  const typedUrl = options["public-url"];
  const signIn = signInSettings({
    host,
    publicUrl: typedUrl
      ? webAddress("public-url", typedUrl.includes("://") ? typedUrl : `https://${typedUrl}`)
      : undefined,
    switchedOn: switchedOn(options, "sign-in"),
    demo: !databaseUrl,
    airflowUrl: airflow?.url,
    secret: env[variableOf("secret")]?.trim(),
  });
  return {
    host,
    signIn,
    port,
    dataDir: pathOf(options["data-dir"] ?? "~/.xcom-browser"),
    config: {
      databaseUrl,
      databaseSchema: options["database-schema"],
      // With sign-in the server keeps no credentials of its own, so nothing can fall back to them.
      airflow: signIn ? { url: signIn.airflowUrl } : airflow,
      signIn: !!signIn,
      ownerOnly: !signIn && !!databaseUrl && process.platform === "linux",
      logsDir: options["logs-dir"] && pathOf(options["logs-dir"]),
      xcomStore: options["xcom-store"],
      sensitiveNames: (options["sensitive-names"] ?? "")
        .split(",")
        .map((name) => name.trim().toLowerCase())
        .filter(Boolean),
      queryTimeoutMs: numberIn(options, "query-timeout", 5, 0.01, 600) * 1000,
      readOnly: switchedOn(options, "read-only"),
      notices,
    },
  };
}
