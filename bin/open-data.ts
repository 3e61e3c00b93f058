import type { DataFolder } from "@/demo/data-folder";
import { openDataFolder } from "@/demo/data-folder";
import { demoInUse } from "@/demo/data-lock";
import type { Assembly } from "./assemble";
import type { Setup } from "./settings";
import { isDemo } from "./settings";

/** The demo's folder, or the address of the demo that holds it. Undefined for a real Airflow. */
export const demoFolder = ({ config, dataDir }: Setup) =>
  isDemo(config) ? openDataFolder(dataDir, console.error) : undefined;

/** Loads `alongside` while the demo's database starts. */
export async function openData<T>(
  { config }: Setup,
  folder: DataFolder | undefined,
  alongside: () => Promise<T>,
): Promise<[T, Assembly]> {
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

/** For what needs the demo's folder to itself. */
export async function ownFolder(setup: Setup): Promise<DataFolder | undefined> {
  const folder = await demoFolder(setup);
  if (folder && "servedAt" in folder) throw demoInUse(setup.dataDir);
  return folder;
}
