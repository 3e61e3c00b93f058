#!/usr/bin/env node
import { dirname } from "node:path";
import { AppError, toAppError } from "@/lib/errors";
import manifest from "../package.json" with { type: "json" };
import { COMMANDS, commandHelp, HELP, noSuchCommand } from "./commands";
import { emit, say } from "./commands/terminal";
import { firstWord, parseCommandLine, withoutServing } from "./options";
import { resolveSettings } from "./settings";

process.env.XCOM_BROWSER_PACKAGE_ROOT = dirname(import.meta.dirname);

/** For these, 1 is a failure. For the others it is a finding, and 2 a failure. */
const FAILS_WITH_1 = [undefined, "check", "examples"];

const args = process.argv.slice(2);
const name = firstWord(args)?.toLowerCase();

async function main(): Promise<number | undefined> {
  // npm only warns of an older Node.
  if (Number.parseInt(process.versions.node, 10) < Number(manifest.engines.node.slice(">=".length)))
    throw new AppError(
      "bad_command",
      `XCom Browser needs Node ${manifest.engines.node}, and this is ${process.version}. Install a newer one.`,
    );
  const entry = name !== undefined && Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (name !== undefined && !entry) throw noSuchCommand(name);
  const command = (await entry?.load())?.command;
  const { options, words, given, help, version } = parseCommandLine(args, process.env, command?.options);
  if (version) return emit(`${manifest.version}\n`);
  if (!name || !entry || !command)
    return help
      ? emit(`${HELP}\n`)
      : void (await (await import("./serve")).serve(resolveSettings(options, process.env)));
  if (help) return emit(`${commandHelp(name, entry, command)}\n`);
  const [[least, most], own] = [command.words, words.slice(1)];
  if (own.length < least || own.length > most)
    throw new AppError(
      "bad_command",
      `Usage: xcom-browser ${name} ${entry.usage}\nFor example: ${command.example}`,
    );
  const setup = resolveSettings(name === "check" ? options : withoutServing(options), process.env);
  return command.run({ setup, words: own, given });
}

try {
  process.exitCode = await main();
} catch (thrown) {
  const error = toAppError(thrown);
  // Whoever read the output has had enough.
  if (error.code !== "cancelled") {
    await say(
      error.message.replace(/^Parameter "(\w+)"/, (_, parameter) => `--${parameter.replaceAll("_", "-")}`),
    );
    process.exitCode = FAILS_WITH_1.includes(name) ? 1 : 2;
  }
}
process.exit();
