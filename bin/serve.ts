import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { attempt } from "@/lib/errors";
import { shellWord } from "@/lib/text/shell";
import { OPERATOR } from "@/lib/viewer";
import { findAirflowHome } from "./airflow-home/settings";
import type { Assembly } from "./assemble";
import { openData, ownFolder } from "./open-data";
import { startServer } from "./server";
import type { Setup } from "./settings";
import { isDemo } from "./settings";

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
  // A value that is kept holds on to the whole pool it was cut from, and Node's is 64 KB.
  Buffer.poolSize = 8 * 1024;
  const server = await startServer(settings);
  const folder = await ownFolder(settings);
  const [open, assembly] = await openData(settings, folder, server.loadApp);
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  open(assembly);
  folder?.lock.announce(server.url);
  await greet(settings, assembly, server.url);
  await stopped;
  await server.close();
  await assembly.close();
}
