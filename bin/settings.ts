import { resolve } from "node:path";
import { parseDatabaseUrl } from "@/db/database-url";
import { AppError } from "@/lib/errors";
import type { Settings } from "@/lib/settings";
import { pastedToken } from "@/lib/text/pasted-token";
import type { AirflowAccess } from "@/rest/sign-in";
import { airflowAddress, instanceName, otherInstances, webAddress } from "./addresses";
import {
  type Environment,
  expandHome,
  type HomeOption,
  Indirect,
  readAirflowHome,
} from "./airflow-home/settings";
import { invalid, type OptionName, type Options, variableOf } from "./options";
import { type SignInSettings, signInSettings } from "./sign-in-settings";

export interface Config extends Omit<Settings, "demo" | "airflowUrl"> {
  /** Without it XComs are read through Airflow's API, and without that too the demo starts. */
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

/** With only `--mwaa`, the address stays empty until AWS has told it. */
function airflowAccess(options: Options, env: Environment): AirflowAccess | undefined {
  const { "airflow-url": typed, "token-command": tokenCommand, mwaa } = options;
  if (tokenCommand && mwaa)
    throw invalid("token-command", "cannot be used with --mwaa, which signs in by itself");
  if (tokenCommand && !typed) throw invalid("token-command", "needs --airflow-url too");
  if (!typed && !mwaa) return undefined;
  const url = typed ? airflowAddress(typed) : "";
  // An environment's ARN ends in its name.
  if (tokenCommand || mwaa) return { url, tokenCommand, mwaa: mwaa?.split("/").at(-1) };
  const token = env[variableOf("airflow-token")]?.trim() || undefined;
  return {
    url,
    username: env[variableOf("airflow-username")]?.trim() || undefined,
    // An env file saved on Windows leaves a CR at the end of each value.
    password: env[variableOf("airflow-password")]?.replace(/\r$/, "") || undefined,
    token: token && (pastedToken(token) ?? token),
  };
}

export const isDemo = ({ databaseUrl, airflow }: Pick<Config, "databaseUrl" | "airflow">) =>
  !databaseUrl && !airflow;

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
  const airflow = airflowAccess(options, env);
  const demo = isDemo({ databaseUrl, airflow });
  if (!databaseUrl && options["database-schema"])
    throw invalid("database-schema", "needs --database-url too");
  if (demo && options["logs-dir"]) throw invalid("logs-dir", "needs --database-url or --airflow-url too");

  const port = numberIn(options, "port", 3000, 0, 65535);
  if (!Number.isInteger(port)) throw invalid("port", "must be a whole number");
  const host = options.host?.toLowerCase().replace(/^\[(.*)\]$/, "$1") ?? "127.0.0.1";

  const typedUrl = options["public-url"];
  const signIn = signInSettings({
    host,
    publicUrl: typedUrl
      ? webAddress("public-url", typedUrl.includes("://") ? typedUrl : `https://${typedUrl}`)
      : undefined,
    switchedOn: switchedOn(options, "sign-in"),
    demo,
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
      airflow: signIn ? { url: signIn.airflowUrl, forOthers: true } : airflow,
      signIn: !!signIn,
      ownerOnly: !signIn && !demo && process.platform !== "win32",
      logsDir: options["logs-dir"] && pathOf(options["logs-dir"]),
      xcomStore: options["xcom-store"],
      sensitiveNames: (options["sensitive-names"] ?? "")
        .split(",")
        .map((name) => name.trim().toLowerCase())
        .filter(Boolean),
      queryTimeoutMs: numberIn(options, "query-timeout", 5, 0.01, 600) * 1000,
      readOnly: switchedOn(options, "read-only"),
      notices,
      name: options.name && instanceName("name", options.name),
      others: otherInstances(options.others),
    },
  };
}
