import type { AirflowHome } from "../airflow/home";
import { isAirflow2 } from "../airflow/install";
import { serveApi } from "../airflow/start";
import { startProduct } from "../support/product";
import { test as base } from "../support/test";
import { authorizationOf, recordedHome } from "./recorded";
import { VERSION } from "./version";

const read = (...resources: string[]) => resources.map((resource) => ["can_read", resource]);
const RUNS = read("DAG Runs", "Task Instances");
const READER = [...RUNS, ...read("XComs", "Task Logs")];
const WRITER = [
  ["can_create", "DAG Runs"],
  ...["can_create", "can_edit", "can_delete"].map((action) => [action, "XComs"]),
];

/** Each is named for how it stands to `dag_xcom`. */
const USERS = {
  everything: [...READER, ...read("DAGs", "DAG Code")],
  insider: [...READER, ...WRITER, ...read("DAG:dag_xcom"), ["can_edit", "DAG:dag_xcom"]],
  // Airflow 2 lists a DAG to someone who may edit it but not read it.
  outsider: [...READER, ...WRITER, ...read("DAG:fan_out"), ["can_edit", "DAG:payload_sizes"]],
  no_xcoms: [...RUNS, ...read("DAGs", "Task Logs")],
  no_logs: [...RUNS, ...read("DAG:dag_xcom", "XComs")],
  no_runs: read("DAGs", "XComs"),
  leaver: [...READER, ...read("DAG:dag_xcom", "DAG:fan_out")],
};

export type User = keyof typeof USERS;

export interface Fab {
  airflow: AirflowHome;
  /** Two instances that share a secret. The second has no log folder. */
  url: string;
  secondUrl: string;
  /** One that has only Airflow's address. */
  apiOnlyUrl: string;
  authorization(user: User): Promise<string>;
}

/** Airflow's API with the FAB auth manager, over a recorded database. Nothing is scheduled. */
export const test = base.extend<object, { fab: Fab }>({
  fab: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      // Small pages, so that a list of DAGs takes several.
      const env = { AIRFLOW__API__MAXIMUM_PAGE_LIMIT: "5", AIRFLOW__API__FALLBACK_PAGE_LIMIT: "5" };
      const airflow = await recordedHome({ version: VERSION, fab: true, env });
      try {
        if (!isAirflow2(VERSION)) await airflow.airflow(["fab-db", "migrate"]);
        await airflow.python("create_users.py", [airflow.password, JSON.stringify(USERS)]);
        const start = (...args: string[]) =>
          startProduct(["--sign-in", "--airflow-url", airflow.airflowUrl, ...args], {
            XCOM_BROWSER_SECRET: airflow.password.repeat(2),
            // These must never be used.
            XCOM_BROWSER_AIRFLOW_USERNAME: "insider",
            XCOM_BROWSER_AIRFLOW_PASSWORD: airflow.password,
          });
        const database = ["--database-url", airflow.databaseUrl];
        const [first, second, third] = await Promise.all([
          start(...database, "--logs-dir", airflow.logsDir),
          start(...database),
          start(),
          serveApi(airflow),
        ]);
        const headers: Partial<Record<User, Promise<string>>> = {};
        const authorization = (user: User) => (headers[user] ??= authorizationOf(airflow, user));
        await use({ airflow, url: first.url, secondUrl: second.url, apiOnlyUrl: third.url, authorization });
        await Promise.all([first.stop(), second.stop(), third.stop()]);
      } finally {
        await airflow.stop();
      }
    },
    { scope: "worker", timeout: 600_000 },
  ],
});
