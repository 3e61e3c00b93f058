import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { execute, fixturePath } from "@/test/support/fixtures";
import { run } from "@/test/support/servers/process";
import { EXAMPLE_RUNS, type PlannedRun, runAt } from "../example-runs";
import type { AirflowHome } from "../home";
import { type AirflowVersion, isAirflow2 } from "../install";
import { migrate, runCommands, startApi, startScheduler, startTriggerer } from "../start";

export const STORE_FOLDER = "xcom-store";
const OFFLOADING_DAG = "offloaded_values";
const EXACT_CONF = '{"id": 9007199254740993, "ratio": 1.0, "kota": "서울", "password": "made-up-conf"}';

export function testDags(version: AirflowVersion): string[] {
  return [
    "awkward_values",
    "awkward_logs",
    "flow_shapes",
    ...(isAirflow2(version) ? ["pickled_values"] : []),
    ...(version === "3.1.8" ? [OFFLOADING_DAG] : []),
    ...(version === "3.4.1" ? ["looping"] : []),
  ];
}

export function storeSettings({ home }: AirflowHome) {
  return {
    AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_PATH: pathToFileURL(path.join(home, STORE_FOLDER)).href,
    AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_THRESHOLD: "100",
  };
}

export function triggers({ version }: AirflowHome, runs: PlannedRun[]): string[][] {
  const dateFlag = isAirflow2(version) ? "--exec-date" : "--logical-date";
  return runs.map(({ dagId, runId, conf, logicalDate }) => [
    ...["dags", "trigger", dagId, "--run-id", runId, "--conf", conf],
    ...(logicalDate ? [dateFlag, logicalDate] : []),
  ]);
}

/** Runs the examples and the test DAGs on a new database. */
export async function playNewInstall(airflow: AirflowHome): Promise<void> {
  await migrate(airflow);
  // Airflow 3's tasks reach the database through the API server.
  if (!isAirflow2(airflow.version)) await startApi(airflow);
  const services = [startScheduler(airflow), startTriggerer(airflow)];

  const dags = testDags(airflow.version);
  const testRuns = dags.filter((id) => id !== OFFLOADING_DAG).map((id) => runAt(id, "01T00:00", EXACT_CONF));
  const [firstRuns = [], ...laterRuns] = EXAMPLE_RUNS;
  const batches = [[...testRuns, ...firstRuns], ...laterRuns];
  await runCommands(airflow, ...batches.map((runs) => triggers(airflow, runs)));
  await Promise.all(services.map((service) => service.stop()));

  if (dags.includes(OFFLOADING_DAG)) {
    const backend = "airflow.providers.common.io.xcom.backend.XComObjectStorageBackend";
    const scheduler = startScheduler(airflow, {
      ...storeSettings(airflow),
      AIRFLOW__CORE__XCOM_BACKEND: backend,
    });
    await runCommands(airflow, triggers(airflow, [runAt(OFFLOADING_DAG, "01T00:00")]));
    await scheduler.stop();
  }
  await airflow.airflow(["dags", "test", "dag_xcom", "2026-11-04"]);
}

/** Upgrades the recorded 3.3 database, then adds new runs, clears an old task and overwrites an old XCom. */
export async function playUpgrade(airflow: AirflowHome): Promise<void> {
  const dump = gunzipSync(await readFile(fixturePath("3.3-postgres", "metadata.sql.gz")));
  await execute(airflow.databaseUrl, dump.toString());
  await run("tar", ["-xzf", fixturePath("3.3-postgres", "logs.tar.gz"), "-C", airflow.home]);

  await migrate(airflow);
  await startApi(airflow);
  const scheduler = startScheduler(airflow);
  const newRuns = ["dag_xcom", "fan_out", "looping"].map((id) => runAt(id, "05T00:00"));
  const clear = ["tasks", "clear", "02_xcom", "--task-regex", "transform_value", "--yes"];
  await runCommands(airflow, [...triggers(airflow, newRuns), clear]);
  await scheduler.stop();

  const { dagId, runId } = runAt("01_xcoms", "01T00:00");
  await airflow.python("shadow_legacy_xcom.py", [dagId, runId, "push_value_to_xcom", "hello", "shadowing"]);
}
