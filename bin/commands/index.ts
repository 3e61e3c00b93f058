import { AppError } from "@/lib/errors";
import { nearestName } from "@/lib/text/near-miss";
import { optionLines, sharedOptionsHelp } from "../options";
import type { Command } from "./command";

interface Entry {
  usage: string;
  summary: string;
  /** Only the one that is asked for is loaded, so that it starts quickly. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, Entry> = {
  get: { usage: "DAG TASK [KEY]", summary: "Print one value as exact JSON", load: () => import("./get") },
  list: { usage: "[filters]", summary: "List XComs, with the grid's filters", load: () => import("./list") },
  drift: { usage: "DAG", summary: "Say what changed in a DAG's XComs", load: () => import("./drift") },
  why: { usage: "DAG [RUN] | URL", summary: "Say why a run failed", load: () => import("./why") },
  mcp: {
    usage: "",
    summary: "Serve coding agents on standard input and output",
    load: () => import("./mcp"),
  },
  check: {
    usage: "",
    summary: "Say what was found, and how to mend what does not work",
    load: () => import("./check"),
  },
  examples: {
    usage: "DIR",
    summary: "Copy the example DAGs into a DAGs folder",
    load: () => import("./examples"),
  },
};

const usageLine = (usage: string, summary: string) => `  xcom-browser ${usage.padEnd(21)}${summary}`;

export const HELP = `Usage:
${usageLine("[options]", "Serve the dashboard")}
${Object.entries(COMMANDS)
  .map(([name, { usage, summary }]) => usageLine(`${name} ${usage}`, summary))
  .join("\n")}

Each command has --help of its own. Options:
  --help, --version
${sharedOptionsHelp(true)}`;

export function commandHelp(
  name: string,
  { usage, summary }: Entry,
  { about, example, options }: Command,
): string {
  return [
    `Usage: xcom-browser ${[name, usage, "[options]"].filter(Boolean).join(" ")}`,
    [`${summary}.`, about].filter(Boolean).join(" "),
    `Example:\n  ${example}`,
    options && optionLines(options),
    name !== "examples" && `Which Airflow:\n${sharedOptionsHelp(false)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function noSuchCommand(typed: string): AppError {
  // A word that is no name is not repeated: it may be a database URL with its password.
  const advice = /^[\w-]{1,20}$/.test(typed)
    ? ` Did you mean ${nearestName(typed, Object.keys(COMMANDS))}?`
    : "";
  return new AppError("bad_command", `That is not a command.${advice} See xcom-browser --help.`);
}
