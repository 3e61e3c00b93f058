import type { AirflowHome, HomeOptions } from "../airflow/home";
import { createHome } from "../airflow/home";
import type { AirflowVersion } from "../airflow/install";
import { isAirflow2 } from "../airflow/install";
import type { FixtureName } from "../airflow/record/fixtures";
import { loadDump, unpackLogs } from "../support/fixtures";

export const recordingOf = (version: AirflowVersion) =>
  `${version.replace(/\.\d+$/, "")}-postgres` as FixtureName;

/** A home that holds a recorded database and its logs. Nothing is scheduled in it. */
export async function recordedHome(
  options: HomeOptions & { version: AirflowVersion },
  name: string = recordingOf(options.version),
): Promise<AirflowHome> {
  const airflow = await createHome(options);
  try {
    await loadDump(name, airflow.databaseUrl);
    if (isAirflow2(options.version)) await airflow.python("rehash_code.py");
    await unpackLogs(name, airflow.home);
    return airflow;
  } catch (error) {
    await airflow.stop();
    throw error;
  }
}

/** As a script would ask: with a token on Airflow 3, and with basic auth on Airflow 2. */
export async function authorizationOf(
  { airflowUrl, password, version }: AirflowHome,
  username: string,
): Promise<string> {
  if (isAirflow2(version)) return `Basic ${btoa(`${username}:${password}`)}`;
  const response = await fetch(`${airflowUrl}/auth/token`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ username, password }),
  });
  return `Bearer ${(await response.json()).access_token}`;
}
