import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import postgres from "postgres";
import { ROOT } from "@/test/support/servers/process";
import { runAt } from "../example-runs";
import type { AirflowHome } from "../home";
import { isAirflow2 } from "../install";
import { migrate, runCommands, startApi, startScheduler } from "../start";
import type { ExpectedXcom } from "./fixtures";
import { triggers } from "./scenario";

const CALL = '{"call": true}';
const named = (runId: string, dagId: string, day: string, conf?: string) => ({
  ...runAt(dagId, `${day}T00:00`, conf),
  runId,
});

/** Run ids that both DAGs have on different dates, a run later than the caller's, and one with no logical date. */
const RUNS = [
  [
    named("first", "pull_calls", "01"),
    named("future", "pull_calls", "09"),
    named("first", "pull_source", "01"),
    named("shared", "pull_source", "02"),
    named("between", "pull_source", "03"),
  ],
  [named("shared", "pull_calls", "04", CALL)],
  [{ runId: "undated", dagId: "pull_calls", conf: CALL }],
];

async function readRuns({ databaseUrl }: AirflowHome) {
  const sql = postgres(databaseUrl, { max: 1 });
  const rows = await sql`select * from dag_run order by id`.finally(() => sql.end());
  return rows.map((row) => {
    const logicalDate = row.execution_date ?? row.logical_date;
    return { dagId: row.dag_id, runId: row.run_id, logicalDate, date: logicalDate ?? row.run_after };
  });
}

/** Records what real `xcom_pull` calls return, for the tests of `lib/pull`. */
export async function recordPulls(airflow: AirflowHome): Promise<void> {
  await migrate(airflow);
  if (!isAirflow2(airflow.version)) await startApi(airflow);
  startScheduler(airflow);
  await runCommands(airflow, ...RUNS.map((runs) => triggers(airflow, runs)));

  const xcomsFile = path.join(airflow.home, "xcoms.json");
  await airflow.python("read_xcoms.py", [xcomsFile]);
  const stored: ExpectedXcom[] = JSON.parse(await readFile(xcomsFile, "utf8"));
  const xcoms = stored.map(({ dagId, runId, taskId, mapIndex, key, timestamp, type }) => ({
    ...{ dagId, runId, taskId, mapIndex, key, timestamp },
    isNone: type === "NoneType",
  }));
  const calls = (await readFile(path.join(airflow.home, "pulls.jsonl"), "utf8")).trim().split("\n");
  const lines = (rows: object[]) => rows.map((row) => JSON.stringify(row));
  const parts = Object.entries({ runs: lines(await readRuns(airflow)), xcoms: lines(xcoms), calls });
  await writeFile(
    path.join(ROOT, `lib/pull/fixtures/airflow-${airflow.version}.json`),
    `{${parts.map(([name, rows]) => `"${name}": [\n${rows.join(",\n")}\n]`).join(", ")}}\n`,
  );
}
