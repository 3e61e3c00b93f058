import { appendFile } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { GET as download } from "@/app/api/logs/download/route";
import { GET as getLog } from "@/app/api/logs/route";
import { GET as search } from "@/app/api/logs/search/route";
import { GET as getRun } from "@/app/api/run/route";
import { GET as getForm } from "@/app/api/trigger/form/route";
import { GET as listXcoms } from "@/app/api/xcoms/route";
import { runWithTasks } from "@/db/queries/run-with-tasks";
import type { DagForm } from "@/features/trigger/form";
import type { LogPage } from "@/lib/logs/types";
import { getConfig } from "@/lib/settings";
import { type ParamChanges, withParams } from "@/lib/url";
import { OPERATOR, withViewer } from "@/lib/viewer";
import type { FixtureName } from "../airflow/record/fixtures";
import { mockAirflow } from "../support/mock-airflow";

const run = "manual__2026-11-01T00:00:00+00:00";

const call = (handler: typeof getLog, params: ParamChanges) =>
  handler(new Request(withParams("http://127.0.0.1/", { run, ...params })), { params: Promise.resolve({}) });
const log = async (dag: string, task: string, params: ParamChanges = {}): Promise<LogPage> =>
  (await call(getLog, { dag, task, ...params })).json();
const said = ({ lines }: LogPage) =>
  lines.filter((line) => !line.chatter && !line.group).map((line) => line.message);

export function logsContract(name: FixtureName): void {
  test("tells the task's own lines from Airflow's", async () => {
    const result = "{'jumlah_data': 5, 'rata_rata': 26.6, 'maksimum': 28}";
    // Prints and log records reach the file by different ways, in either order.
    expect(said(await log("dag_xcom", "ringkas")).sort()).toEqual([
      `Done. Returned value was: ${result}`,
      `Ringkasan: ${result}`,
    ]);
  });

  test("has a log for every task that ran", async () => {
    for (const dagId of ["fan_out", "flow_shapes", ...(/^3\.4-(?!upgraded)/.test(name) ? ["looping"] : [])]) {
      const { tasks } = await runWithTasks({ dagId, runId: run });
      const ran = tasks.filter(({ state, operator }) => state === "success" && operator !== "EmptyOperator");
      const pages = [];
      for (const task of ran)
        pages.push(await log(dagId, task.taskId, { map: task.mapIndex, attempt: task.attemptId }));
      expect(pages.map((page) => page.missing)).toEqual(ran.map(() => null));
      expect(new Set(pages.map((page) => page.source?.location)).size).toBe(ran.length);
      expect(ran.length).toBeGreaterThan(3);
    }
  });

  test("gives each try", async () => {
    const { tasks } = await runWithTasks({ dagId: "fan_out", runId: run });
    const retried = tasks.find((task) => task.tryNumber === 2)?.taskId ?? "";
    const latest = await log("fan_out", retried);
    expect(latest).toMatchObject({
      try: 2,
      live: false,
      tries: [{ number: 1 }, { number: 2, state: "success" }],
    });
    expect(said(latest).join()).not.toContain("Traceback");
    expect(said(await log("fan_out", retried, { try: 1 })).join()).toContain("Traceback");
  });

  test("keeps a chained traceback whole under a level filter", async () => {
    const errors = said(await log("awkward_logs", "chained_failure", { level: " ERROR" }));
    expect(errors[0]).toMatch(
      /KeyError: 'missing'\n\nThe above exception was the direct cause[\s\S]*RuntimeError: The outer failure/,
    );
  });

  test("keeps blank and indented lines", async () => {
    expect(said(await log("awkward_logs", "noisy"))).toEqual(
      expect.arrayContaining([
        "    indented by four",
        "one record\n\n  of three lines",
        "안녕하세요 <b>not bold</b>",
      ]),
    );
  });

  test("puts the trigger's log between deferring and resuming", async () => {
    const text = (await log("awkward_logs", "deferring")).lines.map((line) => line.message).join("\n");
    expect(text).toMatch(/Before deferring[\s\S]*yielding event[\s\S]*After deferring/);
  });

  test("says that `airflow dags test` writes no log", async () => {
    const { rows } = await (await call(listXcoms, { dag: "dag_xcom", run: null })).json();
    const { runId } = rows.find((row: { logicalDate?: string }) => row.logicalDate?.startsWith("2026-11-04"));
    expect((await log("dag_xcom", "ringkas", { run: runId })).missing?.message).toMatch(
      /dags test.*write no log file/,
    );
  });

  test("masks a secret from the run's XComs, even printed without its name, until it is revealed", async () => {
    const params = { dag: "value_types", task: "read_values" };
    await appendFile((await log(params.dag, params.task)).source?.location ?? "", "got made-up-password\n");
    const seen = async (reveal?: number) => ({
      window: (await (await call(getLog, { ...params, reveal })).text()).includes("made-up"),
      download: (await (await call(download, { ...params, reveal })).text()).includes("made-up"),
      search: (await (await call(search, { ...params, reveal, find: "made-up" })).json()).matches.length > 0,
    });
    expect(await seen()).toEqual({ window: false, download: false, search: false });
    const withoutXcoms = {
      ...OPERATOR,
      scope: async () => ({ dags: [params.dag], xcoms: [], everyDag: false }),
    };
    expect(await withViewer(withoutXcoms, seen)).toEqual({ window: false, download: false, search: false });
    const { source } = await withViewer(withoutXcoms, () => log(params.dag, params.task));
    expect(source?.location).toMatch(/^dag_id=value_types\//);
    expect(await seen(1)).toEqual({ window: true, download: true, search: true });
  });

  test.each([
    [{ run: "nope" }, 404, /no run nope/],
    [{ task: "nope" }, 404, /no task nope/],
    [{ try: 9 }, 404, /latest is try 1/],
    [{ try: "x" }, 400, /whole number/],
    [{ map: 2 ** 31 }, 400, /from -1 to 2,?147,?483,?647/],
    [{ map_index: 1 }, 400, /no parameter "map_index". Did you mean "map"/],
    [{ task: null }, 400, /"task": it is required/],
  ])("refuses %j", async (params, status, message) => {
    const response = await call(getLog, { dag: "dag_xcom", task: "ringkas", ...params });
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringMatching(message),
    ]);
  });

  test("finds a run whose id lost its plus sign in an address", async () => {
    const response = await call(getRun, { dag: "dag_xcom", run: run.replace("+", " ") });
    expect(await response.json()).toMatchObject({ runId: run, state: "success" });
  });

  test("builds the trigger form from the DAG and from an earlier conf", async () => {
    const config = getConfig();
    const mock = await mockAirflow("3.1.8");
    config.airflow = mock.access;
    onTestFinished(async () => {
      Object.assign(config, { airflow: undefined, readOnly: false });
      await mock.stop();
    });
    const form = async (params: ParamChanges): Promise<DagForm> => (await call(getForm, params)).json();
    const fresh = await form({ dag: "value_types", run: null });
    expect(fresh.conf).toContain('"big_integer": 9007199254740993');
    expect(fresh.fields[0]).toMatchObject({
      kind: "integer",
      description: "JavaScript would round this one.",
    });
    const again = await form({ dag: "awkward_logs" });
    expect([again.withheld, again.earlierDate]).toEqual([["password"], "2026-11-01T00:00:00.000000Z"]);
    for (const member of ['"id": 9007199254740993', '"ratio": 1.0', '"kota": "서울"'])
      expect(again.conf).toContain(member);

    expect(await form({ dag: "awkward_logs", run: run.replace("+", " ") })).toEqual(again);

    config.readOnly = true;
    expect((await call(getForm, { dag: "value_types" })).status).toBe(403);
  });
}
