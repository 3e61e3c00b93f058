import { parseArgs } from "node:util";
import { AppError } from "@/lib/errors";
import type { Environment } from "./airflow-home/settings";

/** Name to [placeholder, meaning]. An empty placeholder marks a switch. */
const OPTIONS = {
  "airflow-url": ["URL", "Airflow's web address. With no Airflow named, the demo starts"],
  "token-command": ["COMMAND", "Prints a token for Airflow's API, and is run again when that expires"],
  mwaa: ["NAME", "An MWAA environment, reached with your AWS credentials"],
  "database-url": ["URL", "Airflow's metadata database, which is quicker and shows more than its API"],
  "database-schema": ["NAME", "Where Airflow's tables are, if not on the search path"],
  "logs-dir": ["DIR", "Airflow's base_log_folder"],
  "xcom-store": ["URL", "The base path of the object-storage XCom backend"],
  "sensitive-names": ["A,B", "Names to mask besides Airflow's own"],
  "airflow-home": ["DIR", "Take the addresses and folders from airflow.cfg and AIRFLOW__* variables"],
  name: ["NAME", "What to call this Airflow, such as prod"],
  others: ["NAME=URL,…", "XCom Browsers of other Airflows, to switch to"],
  host: ["ADDRESS", "Where to listen (127.0.0.1). Beyond loopback, people must sign in"],
  port: ["NUMBER", "The port to listen on (3000); 0 picks a free one"],
  "public-url": ["URL", "The address that people open, behind a reverse proxy. They must sign in"],
  "sign-in": ["", "Ask for an Airflow account on loopback too"],
  "data-dir": ["DIR", "Where the demo keeps its data (~/.xcom-browser)"],
  "query-timeout": ["SECONDS", "The time limit of each database query (5)"],
  "read-only": ["", "No triggering, unpausing or editing"],
} as const;

export type OptionName = keyof typeof OPTIONS;
export type Options = Partial<Record<OptionName, string>>;

export const variableOf = (name: string) => `XCOM_BROWSER_${name.toUpperCase().replaceAll("-", "_")}`;

export const invalid = (name: OptionName, cause: string) => new AppError("bad_option", `--${name} ${cause}.`);

export const HELP = `Usage: xcom-browser [options]        Serve the dashboard
       xcom-browser check [options]  Say what was found, and how to mend what does not work
       xcom-browser examples DIR     Copy the example DAGs into a DAGs folder

${Object.entries(OPTIONS)
  .map(([name, [placeholder, meaning]]) => `  ${`--${name} ${placeholder}`.padEnd(26)}${meaning}`)
  .join("\n")}
  --help, --version

Each option has an environment variable, such as ${variableOf("database-url")}.
Passwords are asked for at a terminal, or come from the environment: ${variableOf("airflow-username")} with
${variableOf("airflow-password")}, or ${variableOf("airflow-token")}.
Sign-in uses each person's own account instead, and needs ${variableOf("secret")}.`;

export function parseCommandLine(args: string[], env: Environment) {
  const types = Object.entries(OPTIONS).map(([name, [placeholder]]) => [
    name,
    { type: placeholder ? "string" : "boolean" },
  ]);
  let parsed: { values: Record<string, unknown>; positionals: string[] };
  try {
    parsed = parseArgs({
      args,
      allowPositionals: true,
      options: {
        ...Object.fromEntries(types),
        help: { type: "boolean", short: "h" },
        version: { type: "boolean" },
      },
    });
  } catch (error) {
    throw new AppError(
      "bad_option",
      `${(error as Error).message.split(/\.\s/)[0]}. See xcom-browser --help.`,
    );
  }
  const { values, positionals } = parsed;
  const given = Object.keys(OPTIONS).map((name) => [
    name,
    String(values[name] ?? env[variableOf(name)] ?? "").trim(),
  ]);
  const options: Options = Object.fromEntries(given.filter(([, value]) => value !== ""));
  return { options, words: positionals, help: values.help === true, version: values.version === true };
}
