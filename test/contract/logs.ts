import { appendFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { answerRequest } from "@/features/api/http";
import type { LogPage } from "@/features/logs/models";
import { readLog } from "@/features/logs/operations";
import { runProgress } from "@/features/run/operations";
import { dagForm } from "@/features/trigger/operations";
import type { Context } from "@/lib/operations/operation";
import { type ParamChanges, withParams } from "@/lib/url";
import { OPERATOR } from "@/lib/viewer";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import type { FixtureName } from "../airflow/record/fixtures";
import { asViewer, call, context } from "../support/context";
import { pageOf } from "../support/listing";

const run = "manual__2026-11-01T00:00:00+00:00";

const request = (path: string, params: ParamChanges, changes: Partial<Context> = {}) =>
  answerRequest(new Request(withParams(`http://127.0.0.1/api${path}`, { run, ...params })), {
    ...context(),
    ...changes,
  });
const log = (dag: string, task: string, params: ParamChanges = {}) =>
  call(readLog, { run, dag, task, ...params });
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
      const { tasks } = await call(runProgress, { dag: dagId, run });
      const ran = tasks.filter(({ state, operator }) => state === "success" && operator !== "EmptyOperator");
      const pages = [];
      for (const task of ran)
        pages.push(await log(dagId, task.taskId, { map: task.mapIndex, attempt: task.attemptId }));
      expect(pages.map((page) => page.missing)).toEqual(ran.map(() => null));
      expect(new Set(pages.map((page) => page.mark)).size).toBe(ran.length);
      expect(ran.length).toBeGreaterThan(3);
    }
  });

  test("gives each try", async () => {
    const { tasks } = await call(runProgress, { dag: "fan_out", run });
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
    const { rows } = await pageOf({ dag: "dag_xcom" });
    const runId = rows.find((row) => row.logicalDate?.startsWith("2026-11-04"))?.runId;
    expect((await log("dag_xcom", "ringkas", { run: runId })).missing?.message).toMatch(
      /dags test.*write no log file/,
    );
  });

  test("masks a secret from the run's XComs, even printed without its name, until it is revealed", async () => {
    const params = { dag: "value_types", task: "read_values" };
    await appendFile((await log(params.dag, params.task)).source?.location ?? "", "got made-up-password\n");
    const seen = async (reveal?: number) => ({
      window: (await (await request("/logs", { ...params, reveal })).text()).includes("made-up"),
      download: (await (await request("/logs/download", { ...params, reveal })).text()).includes("made-up"),
      search:
        (await (await request("/logs/search", { ...params, reveal, find: "made-up" })).json()).matches
          .length > 0,
    });
    expect(await seen()).toEqual({ window: false, download: false, search: false });
    const withoutXcoms = {
      ...OPERATOR,
      scope: async () => ({ dags: [params.dag], xcoms: [], everyDag: false }),
    };
    expect(await asViewer(withoutXcoms, seen)).toEqual({ window: false, download: false, search: false });
    const { source } = await asViewer(withoutXcoms, () => log(params.dag, params.task));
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
    const response = await request("/logs", { dag: "dag_xcom", task: "ringkas", ...params });
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringMatching(message),
    ]);
  });

  test("finds a run whose id lost its plus sign in an address", async () => {
    const response = await request("/run", { dag: "dag_xcom", run: run.replace("+", " ") });
    expect(await response.json()).toMatchObject({ runId: run, state: "success" });
  });

  test("builds the trigger form from the DAG and from an earlier conf", async () => {
    const airflow = restControl(new AirflowClient({ url: "http://127.0.0.1:1" }));
    const form = (params: ParamChanges) => call(dagForm, { run, ...params }, { airflow });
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

    const settings = { ...context().settings, readOnly: true };
    expect((await request("/trigger/form", { dag: "value_types" }, { airflow, settings })).status).toBe(403);
  });
}
