/** `npm run bench:heavy`: the heaviest requests within the stated limits, and what another user feels of them. */

import { execFileSync } from "node:child_process";
import { setMaxListeners } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { XcomPage } from "@/features/grid/models";
import { type ParamChanges, withParams } from "@/lib/url";
import { installAirflow } from "@/test/airflow/install";
import { execute, openFixture } from "@/test/support/fixtures";
import { mockAirflow } from "@/test/support/mock-airflow";
import { startProduct } from "@/test/support/product";
import { startPostgres } from "@/test/support/servers/postgres";
import { beside, untilIdle } from "./beside";
import { fill } from "./fill";
import { drain, duration, getJson, table, timed } from "./measure";
import { FAILED } from "./scenarios";
import type { Plan } from "./shapes";

/** Longer work is cut off. */
const LONGEST_MS = 15_000;
const WARM_UP_REQUESTS = 30;
const LOG = { count: 10, megabytes: 90 };

const records = (count: number, salt: string) =>
  `(select jsonb_agg(jsonb_build_object('id', n, 'hash', md5(n || ${salt}))) from generate_series(1, ${count}) n)`;
const dict = (fields: number) =>
  `(select jsonb_object_agg('field_' || n, md5(n || run_id || map_index)) from generate_series(1, ${fields}) n)`;
const python = join(await installAirflow("3.1.8"), "bin", "python");
const frame = (rows: number, columns: number) =>
  `'${execFileSync(python, [join(import.meta.dirname, "frame.py"), `${rows}`, `${columns}`], {
    maxBuffer: 1e8,
    stdio: "pipe",
  })
    .toString()
    .trim()
    .split("\n")
    .at(-1)}'`;

const DAGS: Record<string, [runs: number, xcomsPerRun: number, value: string]> = {
  changed: [2, 5000, dict(250)],
  wide_dicts: [1000, 1, dict(250)],
  huge: [3, 1, records(335_000, "run_id")],
  many_large: [130, 100, records(1850, "''")],
  one_large_run: [1, 10_000, records(1900, "''")],
  lists: [2, 1, records(131_000, "run_id")],
  small_frame: [1, 1, frame(50, 4)],
  large_frame: [1, 1, frame(150_000, 10)],
  spaces: [1, 1, `to_jsonb('"password"' || repeat(' ', 10000000))`],
  one_line: [1, 1, "'1'"],
  logged: [LOG.count, 1, "'1'"],
};
const plan: Plan = {
  kinds: Object.values(DAGS).map(([, width]) => [
    { taskId: "task", width: width > 1 ? width : 0, keys: [["return_value", "count"]] },
  ]),
  runs: Object.entries(DAGS)
    .flatMap(([dagId, [runs]], kind) =>
      Array.from({ length: runs }, (_, n) => ({ dagId, kind, runId: `run_${n}`, at: 1.7e9 + n * 3600 })),
    )
    .map((run, n) => ({ ...run, pk: 1001 + n })),
};

const server = await startPostgres();
const { databaseUrl, logsDir, close } = await openFixture("3.1-postgres", server);
await fill(databaseUrl, plan);
for (const [dag, [, , value]] of Object.entries(DAGS))
  await execute(databaseUrl, `update xcom set value = ${value} where dag_id = '${dag}'`);
const pulling = Array.from({ length: 5000 }, (_, n) => ({
  task_id: `task_${n}`,
  downstream_task_ids: n < 4999 ? [`task_${n + 1}`] : [],
  template_fields: ["command"],
  command: '{{ ti.xcom_pull(task_ids="task_0") }}',
}));
await execute(
  databaseUrl,
  `update serialized_dag set data = '${JSON.stringify({ dag: { tasks: pulling } })}' where dag_id = 'dag_xcom'`,
);
await execute(databaseUrl, "vacuum analyze");
const oneLine = join(logsDir, "dag_id=one_line", "run_id=run_0", "task_id=task");
await mkdir(oneLine, { recursive: true });
await writeFile(join(oneLine, "attempt=1.log"), "a line without an end ".repeat(2_300_000));

const line = `${JSON.stringify({ timestamp: "2026-11-01T00:00:00Z", level: "info", event: "Loaded a row of the day's readings" })}\n`;
const megabyte = Buffer.from(line.repeat(1e6 / line.length));
const airflow = await mockAirflow("3.1.8");
airflow.intercept = ({ url }, response) =>
  !!url?.includes("/logs/") &&
  !!Readable.from(Array(LOG.megabytes).fill(megabyte)).pipe(
    response.setHeader("content-type", "application/x-ndjson"),
  );

const start = () =>
  startProduct(["--database-url", databaseUrl, "--logs-dir", logsDir, "--airflow-url", airflow.access.url], {
    XCOM_BROWSER_AIRFLOW_USERNAME: "admin",
    XCOM_BROWSER_AIRFLOW_PASSWORD: "right",
  });
let product = await start();
const url = (path: string, params: ParamChanges = {}) => withParams(`${product.url}/api/${path}`, params);
const idsOf = async (dag: string) =>
  (await getJson<XcomPage>(url("xcoms", { dag }))).rows.map(({ id }) => id);

type Work = (signal: AbortSignal) => Promise<unknown>;
const ask =
  (path: string, params?: ParamChanges): Work =>
  (signal) =>
    drain(url(path, params), { signal });
const search =
  (dag: string): Work =>
  async (signal) => {
    let cursor: string | null = null;
    do ({ next: cursor } = await getJson<XcomPage>(url("xcoms", { dag, q: "hash zz", cursor }), { signal }));
    while (cursor);
  };
/** Its words are in each value, so none is ruled out unread. */
const hardSearch: Work = async (signal) => {
  for (;;) await ask("xcoms", { dag: "huge", q: "hash id" })(signal);
};
const stalled: Work = async (signal) => {
  const { body } = await fetch(url("logs/download", { dag: "one_line", run: "run_0", task: "task" }), {
    signal,
  });
  await sleep(3000);
  await body?.cancel().catch(() => {});
};
const atOnce =
  (count: number, work: (n: number) => Work): Work =>
  (signal) =>
    Promise.all(Array.from({ length: count }, (_, n) => work(n)(signal)));

try {
  const [[smallFrame], [largeFrame], [after, before], [spaces]] = await Promise.all([
    idsOf("small_frame"),
    idsOf("large_frame"),
    idsOf("lists"),
    idsOf("spaces"),
  ]);
  const cases: [name: string, work: Work, otherUser?: string][] = [
    ["Nothing", () => sleep(2000)],
    ["Compare two runs of 5,000 changed 12 KB dicts", ask("compare", { dag: "changed" })],
    ["History of 1,000 wide dicts", ask("history", { dag: "wide_dicts", task: "task", limit: 1000 })],
    ["3 searches of 20 MB values, beside a DataFrame", atOnce(3, () => hardSearch), `xcoms/${smallFrame}`],
    ["30 of them, beside a DataFrame", atOnce(30, () => hardSearch), `xcoms/${smallFrame}`],
    ["30 of them, beside the grid", atOnce(30, () => hardSearch)],
    ["Search 130 runs of 100 values of 100 KB", search("many_large")],
    ["Search one run of 10,000 such values", search("one_large_run")],
    [
      "Ten 90 MB logs from the API at once",
      atOnce(LOG.count, (n) => ask("logs", { dag: "logged", run: `run_${n}`, task: "task" })),
    ],
    ["Ten stalled downloads of a log with a 50 MB line", atOnce(10, () => stalled)],
    ["The graph of 5,000 tasks that all pull from the first", ask("run/graph", FAILED)],
    ["Mask a quoted word before 10 MB of spaces", ask(`xcoms/${spaces}/raw`)],
    ["A DataFrame of 1.5 million cells", ask(`xcoms/${largeFrame}/content`)],
    ["Diff of two 7.9 MB lists that differ everywhere", ask("diff", { before, after })],
  ];
  const row = table(
    "Heavy requests",
    ...["Work", "Takes", "Other user's usual wait", "Longest", "Peak memory", "Works on after leaving"],
  );
  const restart = async (otherUser: string) => {
    await product.stop();
    product = await start();
    for (let n = 0; n < WARM_UP_REQUESTS; n++) await drain(url(otherUser));
    return product.child.pid;
  };
  const until = async (ms: number, work: Work) => {
    const signal = AbortSignal.timeout(ms);
    setMaxListeners(0, signal);
    await work(signal).catch((error) => signal.aborted || Promise.reject(error));
    return signal.aborted;
  };
  for (const [name, work, otherUser = "xcoms?dag=dag_xcom"] of cases) {
    let isCut = false;
    const felt = await beside(await restart(otherUser), url(otherUser), () =>
      timed(async () => {
        isCut = await until(LONGEST_MS, work);
      }),
    );
    const pid = await restart(otherUser);
    await sleep(500);
    await until(Math.ceil(Math.min(felt.result / 3, 2000)), work);
    row(
      name,
      isCut ? "" : duration(felt.result),
      duration(felt.usualWait),
      duration(felt.slowestWait),
      `${felt.megabytes} MB`,
      duration(await untilIdle(pid)),
    );
  }
} finally {
  await product.stop();
  await airflow.stop();
  await close();
  await server.stop();
}
