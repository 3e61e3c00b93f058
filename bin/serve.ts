import { once } from "node:events";
import { databaseStatus } from "@/db/queries/database-status";
import { closeDatabase } from "@/db/read";
import { findAirflowHome } from "@/lib/airflow-home/settings";
import { OPERATOR, withViewer } from "@/lib/auth/viewer";
import { setConfig } from "@/lib/config";
import { attempt } from "@/lib/errors";
import { shellWord } from "@/lib/shell";
import { startServer } from "./server";
import type { Settings } from "./settings";

/** Resolves to the function that closes the data again. */
export async function openData({ config, dataDir }: Settings): Promise<() => Promise<void>> {
  if (config.databaseUrl) {
    setConfig({ ...config, databaseUrl: config.databaseUrl, demo: false });
    return closeDatabase;
  }
  const { startDemo } = await import("@/examples/demo/start");
  return startDemo(dataDir, config, console.log);
}

async function greet({ config, signIn }: Settings, url: string): Promise<void> {
  for (const notice of config.notices) console.warn(notice);
  if (config.databaseUrl) {
    // The database may come up later, so its failure is reported and the pages show it too.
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
  const server = await startServer(settings);
  const [closeData, open] = await Promise.all([openData(settings), server.loadApp()]);
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  open();
  await greet(settings, server.url);
  await stopped;
  await server.close();
  await closeData();
}
