/** `npm run test:airflow [-- --version X]` */
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { installAirflow, NEWEST, parseVersion } from "../airflow/install";

const { values } = parseArgs({
  options: { version: { type: "string", default: NEWEST } },
});
const version = parseVersion(values.version);
// Here, so that a first install does not count against the tests' time limits.
await installAirflow(version);
await installAirflow(version, true);
const env = { ...process.env, LIVE_AIRFLOW_VERSION: version };
const SUITES = [
  ["vitest", "run", "--mode", "airflow"],
  ["playwright", "test", "-c", "test/live/playwright.config.ts"],
];
const statuses = SUITES.map((command) => {
  const { status, signal } = spawnSync("npx", command, { stdio: "inherit", env });
  if (status !== 0) console.error(`${command[0]} ended with ${signal ?? `status ${status}`}.`);
  return status;
});
process.exit(statuses.every((status) => status === 0) ? 0 : 1);
