import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { exceptionLine } from "@/features/failure/markdown";
import { runFailure, taskInputs } from "@/features/failure/operations";
import { runAt } from "../airflow/example-runs";
import type { AirflowHome } from "../airflow/home";
import { parseVersion } from "../airflow/install";
import { FAILURE_FIXTURES } from "../airflow/record/fixtures";
import { startApi } from "../airflow/start";
import { recordedHome } from "../live/recorded";
import { VERSION } from "../live/version";
import { call, configure, disconnect, downloaded } from "../support/context";
import { openFixture } from "../support/fixtures";
import { failuresContract, inputsOfPlanted } from "./failures";

/** The recording of the same major version. */
const name = FAILURE_FIXTURES.find((one) => one[0] === VERSION[0]) ?? "";
let airflow: AirflowHome;

beforeAll(async () => {
  airflow = await recordedHome(
    { version: parseVersion(name.slice(0, name.indexOf("-"))), extraDags: ["planted"] },
    name,
  );
  await startApi(airflow);
});

afterAll(async () => {
  await disconnect();
  await airflow.stop();
});

async function repeated(
  files: [dagId: string, taskId: string, python: string][],
): Promise<Record<string, string>> {
  const file = join(airflow.home, "copied.json");
  await writeFile(file, JSON.stringify(files));
  await airflow.python("repeat_tasks.py", [file]);
  return JSON.parse(await readFile(file, "utf8"));
}

describe.each(["database", "api"] as const)("planted failures through the %s", (via) => {
  beforeAll(() => {
    const { databaseUrl, logsDir, airflowUrl: url, username, password } = airflow;
    configure(via === "api" ? { airflow: { url, username, password } } : { databaseUrl, logsDir });
  });

  if (via === "api") failuresContract(name, via);

  test("copied inputs make each function raise what it raised", async () => {
    const failures = await Promise.all(
      ["planted_data", "planted_conf"].map((dag) => call(runFailure, { dag })),
    );
    const failed = failures.flatMap(({ dagId, tasks }) => tasks.map((task) => ({ dagId, ...task })));
    const copy = ({ dagId, taskId, mapIndex }: (typeof failed)[number]) =>
      inputsOfPlanted(dagId, taskId, { map: mapIndex });
    const files = await Promise.all(
      failed.map(
        async (task): Promise<[string, string, string]> => [task.dagId, task.taskId, await copy(task)],
      ),
    );
    expect(failed).toHaveLength(7);
    expect(await repeated(files)).toEqual(
      Object.fromEntries(
        failed.map(({ taskId, exception }) => [taskId, exception && exceptionLine(exception)]),
      ),
    );
  });
});

test("copied inputs make the examples' functions do what they did", async () => {
  const fixture = await openFixture("3.1-postgres");
  onTestFinished(() => disconnect().then(fixture.close));
  configure(fixture);
  const wanted = [
    ["daily_orders", "04T00:00", "load"],
    ["daily_orders", "01T00:00", "report"],
    ["dag_xcom", "empty_list", "ringkas"],
    ["price_tracking", "02T00:10", "process_data"],
    ["fan_out", "01T00:00", "summarise"],
    ["pull_options", "03T12:00", "pull_from_earlier_runs"],
    ["01_xcoms", "01T00:00", "pull_value_from_xcom"],
  ];
  const files = await Promise.all(
    wanted.map(
      async ([dag = "", when = "", task = ""]): Promise<[string, string, string]> => [
        dag,
        task,
        await downloaded(taskInputs, { dag, task, run: when.includes("T") ? runAt(dag, when).runId : when }),
      ],
    ),
  );
  expect(await repeated(files)).toEqual({
    load: "KeyError: 'region'",
    report: expect.stringMatching(/^returned \{'revenue': \d+, 'price': 40\}$/),
    ringkas: "ZeroDivisionError: division by zero",
    process_data: "returned {'usd': 67310.25, 'change': 1.34}",
    summarise: expect.stringContaining("'highest': 33"),
    pull_from_earlier_runs: "returned 2",
    pull_value_from_xcom: "returned None",
  });
});
