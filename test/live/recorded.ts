import type { AirflowHome, HomeOptions } from "../airflow/home";
import { createHome } from "../airflow/home";
import type { AirflowVersion } from "../airflow/install";
import type { FixtureName } from "../airflow/record/fixtures";
import { loadDump, unpackLogs } from "../support/fixtures";

export const recordingOf = (version: AirflowVersion) =>
  `${version.replace(/\.\d+$/, "")}-postgres` as FixtureName;

/** A home that holds a recorded database and its logs. Nothing is scheduled in it. */
export async function recordedHome(options: HomeOptions & { version: AirflowVersion }): Promise<AirflowHome> {
  const airflow = await createHome(options);
  try {
    await loadDump(recordingOf(options.version), airflow.databaseUrl);
    await unpackLogs(recordingOf(options.version), airflow.home);
    return airflow;
  } catch (error) {
    await airflow.stop();
    throw error;
  }
}
