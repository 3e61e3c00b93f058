#!/usr/bin/env node
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { AppError, toAppError } from "@/lib/errors";
import { OPERATOR } from "@/lib/viewer";
import manifest from "../package.json" with { type: "json" };
import { copyExamples } from "./copy-examples";
import { HELP, parseCommandLine } from "./options";
import { openData, serve } from "./serve";
import type { Setup } from "./settings";
import { resolveSettings } from "./settings";

process.env.XCOM_BROWSER_PACKAGE_ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

async function check(settings: Setup): Promise<void> {
  const [{ findings }, assembly] = await openData(settings, () => import("@/features/status/findings"));
  const found = await findings(assembly.contextFor(OPERATOR));
  await assembly.close();
  for (const { state, subject, detail } of found)
    console.log(`${state.padEnd(8)}${subject.padEnd(12)}${detail}`);
  if (found.some(({ state }) => state === "failed")) process.exitCode = 1;
}

async function main(): Promise<void> {
  const { options, words, help, version } = parseCommandLine(process.argv.slice(2), process.env);
  const [command, folder] = words;
  if (help) return console.log(HELP);
  if (version) return console.log(manifest.version);
  if (command === undefined) return serve(resolveSettings(options, process.env));
  if (command === "check" && words.length === 1) return check(resolveSettings(options, process.env));
  if (command === "examples" && folder && words.length === 2) return console.log(await copyExamples(folder));
  // The words are not repeated: one may be a database URL with its password.
  throw new AppError("bad_command", `That is not a command.\n\n${HELP}`);
}

try {
  await main();
} catch (error) {
  console.error(toAppError(error).message);
  process.exitCode = 1;
}
process.exit();
