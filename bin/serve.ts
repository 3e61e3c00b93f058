import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { openDataFolder } from "@/demo/data-folder";
import { attempt } from "@/lib/errors";
import { shellWord } from "@/lib/text/shell";
import { OPERATOR } from "@/lib/viewer";
import { findAirflowHome } from "./airflow-home/settings";
import type { Assembly } from "./assemble";
import { startServer } from "./server";
import type { Setup } from "./settings";
import { isDemo } from "./settings";

/** Loads `alongside` while the demo's database starts. */
export async function openData<T>(
  { config, dataDir }: Setup,
  alongside: () => Promise<T>,
): Promise<[T, Assembly]> {
  const folder = isDemo(config) ? await openDataFolder(dataDir, console.log) : undefined;
  // With a database, Airflow's API only adds to what is shown, and nothing is asked for.
  const mayLack = config.airflow && (config.airflow.mwaa || !config.databaseUrl);
  const airflow =
    mayLack && config.airflow
      ? await (await import("./credentials")).completedAccess(config.airflow)
      : config.airflow;
  const [loaded, { assemble }, demo] = await Promise.all([
    alongside(),
    import("./assemble"),
    folder && import("@/demo/start"),
    folder?.database,
  ]);
  return [loaded, assemble({ ...config, airflow }, folder && (await demo?.startDemo(folder)))];
}

async function greet({ config, signIn }: Setup, assembly: Assembly, url: string): Promise<void> {
  for (const notice of config.notices) console.warn(notice);
  if (!isDemo(config)) {
    // Airflow may come up later, so its failure is reported and the pages show it too.

    const status = await attempt(() => assembly.contextFor(OPERATOR).source.status(true));
    if (!status.ok) console.error(status.error.message);
  }
  if (signIn && !signIn.publicUrl?.startsWith("https:"))
    console.warn("Sign-in is on, but passwords are safe in transit only behind an https --public-url.");
  const home = isDemo(config) ? findAirflowHome(process.env) : undefined;
  const command = process.env.npm_lifecycle_event === "start" ? "npm start --" : "xcom-browser";
  if (home)
    console.log(
      `This machine has an Airflow. To browse it instead: ${command} --airflow-home ${shellWord(home)}`,
    );
  console.log(`XCom Browser${isDemo(config) ? " (demo)" : ""} is ready at ${url}`);
}

export async function serve(settings: Setup): Promise<void> {
  // On a machine with much memory, V8 would let garbage reach four times the live heap before collecting it.
  setFlagsFromString("--heap-growing-percent=50");
  const server = await startServer(settings);
  const [open, assembly] = await openData(settings, server.loadApp);
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  open(assembly);
  await greet(settings, assembly, server.url);
  await stopped;
  await server.close();
  await assembly.close();
}
