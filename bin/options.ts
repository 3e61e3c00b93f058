import { parseArgs } from "node:util";
import { AppError } from "@/lib/errors";
import { nearestName } from "@/lib/text/near-miss";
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

export type OptionTable = Record<string, readonly [placeholder: string, meaning: string]>;

const ONLY_FOR_SERVING: string[] = [
  "name",
  "others",
  "host",
  "port",
  "public-url",
  "sign-in",
  "read-only",
] satisfies OptionName[];

export const optionLines = (table: OptionTable) =>
  Object.entries(table)
    .map(([name, [placeholder, meaning]]) => `  ${`--${name} ${placeholder}`.padEnd(26)}${meaning}`)
    .join("\n");

export function sharedOptionsHelp(forServing: boolean): string {
  const shown = Object.entries(OPTIONS).filter(([name]) => forServing || !ONLY_FOR_SERVING.includes(name));
  return `${optionLines(Object.fromEntries(shown))}

Each of these has an environment variable, such as ${variableOf("database-url")}.
Passwords are asked for at a terminal, or come from the environment: ${variableOf("airflow-username")}
with ${variableOf("airflow-password")}, or ${variableOf("airflow-token")}.${forServing ? `\nSign-in uses each person's own account instead, and needs ${variableOf("secret")}.` : ""}`;
}

/** A command listens nowhere, so a server's settings in the environment must not turn sign-in on for it. */
export const withoutServing = (options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !ONLY_FOR_SERVING.includes(name)));

function tokensOf(args: string[], table: OptionTable) {
  const types = Object.entries(table).map(([name, [placeholder]]) => [
    name,
    { type: placeholder ? "string" : "boolean" },
  ]);
  const spelled = args.map((arg) =>
    arg.replace(/^--[\w-]+/, (name) => name.toLowerCase().replaceAll("_", "-")),
  );
  return parseArgs({
    args: spelled,
    strict: false,
    tokens: true,
    options: { ...Object.fromEntries(types), help: { type: "boolean", short: "h" } },
  }).tokens;
}

export const firstWord = (args: string[]) =>
  tokensOf(args, OPTIONS).find((token) => token.kind === "positional")?.value;

/** `own` are a command's own options, which may repeat. */
export function parseCommandLine(args: string[], env: Environment, own: OptionTable = {}) {
  const table: OptionTable = { ...OPTIONS, ...own, help: ["", ""], version: ["", ""] };
  const [values, words] = [new Map<string, string[]>(), [] as string[]];
  for (const token of tokensOf(args, table)) {
    if (token.kind === "positional") words.push(token.value);
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const refuse = (cause: string) => new AppError("bad_option", `${cause} See --help.`);
    if (!Object.hasOwn(table, name))
      throw refuse(`There is no option ${rawName}. Did you mean --${nearestName(name, Object.keys(table))}?`);
    const [placeholder] = table[name] ?? [];
    if (placeholder && (value === undefined || (!inlineValue && value.startsWith("--"))))
      throw refuse(`--${name} needs a value: --${name} ${placeholder}.`);
    values.getOrInsert(name, []).push(value ?? "true");
  }
  const shared = Object.keys(OPTIONS).map((name) => [
    name,
    (values.get(name)?.at(-1) ?? env[variableOf(name)] ?? "").trim(),
  ]);
  const options: Options = Object.fromEntries(shared.filter(([, value]) => value !== ""));
  const given = Object.fromEntries(
    [...values].flatMap(([name, all]) => (name in own ? [[name.replaceAll("-", "_"), all]] : [])),
  );
  return { options, words, given, help: values.has("help"), version: values.has("version") };
}
