import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { openDataFolder } from "@/demo/data-folder";
import { attempt } from "@/lib/errors";
import { setConfig } from "@/lib/settings";
import { shellWord } from "@/lib/text/shell";
import { OPERATOR, withViewer } from "@/lib/viewer";
import { findAirflowHome } from "./airflow-home/settings";
import { startServer } from "./server";
import type { Settings } from "./settings";

/** Loads `alongside` while the demo's database starts. Resolves to its result, and the function that closes the data. */
export async function openData<T>(
  { config, dataDir }: Settings,
  alongside: () => Promise<T>,
): Promise<[T, () => Promise<void>]> {
  if (config.databaseUrl) {
    setConfig({ ...config, databaseUrl: config.databaseUrl, demo: false });
    return [await alongside(), (await import("@/db/read")).closeDatabase];
  }
  const folder = await openDataFolder(dataDir, console.log);
  const demo = import("@/demo/start");
  const [loaded, { startDemo }] = await Promise.all([alongside(), demo, folder.database]);
  return [loaded, await startDemo(folder, config)];
}

async function greet({ config, signIn }: Settings, url: string): Promise<void> {
  for (const notice of config.notices) console.warn(notice);
  if (config.databaseUrl) {
    // The database may come up later, so its failure is reported and the pages show it too.
    const { databaseStatus } = await import("@/db/queries/database-status");
    const status = await attempt(() => withViewer(OPERATOR, databaseStatus));
    if (!status.ok) console.error(status.error.message);
  }
  if (signIn && !signIn.publicUrl?.startsWith("https:"))
    console.warn("Sign-in is on, but passwords are safe in transit only behind an https --public-url.");
  const home = config.databaseUrl ? undefined : findAirflowHome(process.env);
  const command = process.env.npm_lifecycle_event === "start" ? "npm start --" : "xcom-browser";
  if (home)
    console.log(
      `This machine has an Airflow. To browse it instead: ${command} --airflow-home ${shellWord(home)}`,
    );
  console.log(`XCom Browser${config.databaseUrl ? "" : " (demo)"} is ready at ${url}`);
}

export async function serve(settings: Settings): Promise<void> {
  // On a machine with much memory, V8 would let garbage reach four times the live heap before collecting it.
  setFlagsFromString("--heap-growing-percent=50");
  const server = await startServer(settings);
  const [open, closeData] = await openData(settings, server.loadApp);
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  open();
  await greet(settings, server.url);
  await stopped;
  await server.close();
  await closeData();
}
