import { expect, test } from "vitest";
import type { Finding } from "@/features/pull/models";
import { testPull } from "@/features/pull/operations";
import type { Context } from "@/lib/operations/operation";
import type { ParamChanges } from "@/lib/url";
import { OPERATOR } from "@/lib/viewer";
import type { FixtureName } from "../airflow/record/fixtures";
import { asViewer, call, context } from "../support/context";
import { hasLoops, recordedRun } from "./run";
import type { Via } from "./via";

/** The caller, the call's arguments, the reason, and what the suggested call returns. */
const REASONS: [string, string, Finding["code"], string?][] = [
  ["fan_out publish", "'summarise', key='Count'", "key_near_miss", "2"],
  ["fan_out publish", "'sumarise', key='highest'", "task_near_miss", "33"],
  ["fan_out publish", "'nobody', key='highest'", "no_such_task", "33"],
  ["fan_out publish", "'list_readings', key='highest'", "other_task", "33"],
  ["flow_shapes templated", "'numbers'", "group_prefix", "[1, 2]"],
  ["fan_out publish", "'check', map_indexes=1", "returned_none", "[31, 33]"],
  ["fan_out publish", "'check', map_indexes=9", "no_such_index", "[31, 33]"],
  ["fan_out publish", "'summarise', key='count', map_indexes=0", "no_such_index", "2"],
  ["fan_out publish", "'publish'", "own_result"],
  ["flow_shapes settings", "'settings', key='region'", "own_result"],
  ["fan_out publish", "'summarise', 'count'", "key_as_dag_id", "2"],
  ["fan_out publish", "'load_{}'", "placeholder"],
  ["fan_out publish", "'{{ name }}'", "placeholder"],
  ["pull_options pull_by_key", "'sender1'", "returned_none"],
  ["01_xcoms push_value_to_xcom", "'bash_no_push'", "push_disabled"],
  ["fan_out publish", "'alert'", "skipped"],
  ["fan_out publish", "'alert'", "not_upstream"],
  ["fan_out publish", "'chained_failure', 'awkward_logs'", "failed"],
  ["fan_out publish", "'retried', 'awkward_values', 'first_try_only'", "erased_by_retry"],
  ["fan_out publish", "'settings', key='region'", "elsewhere", '"eu"'],
  ["fan_out publish", "'summarise', 'no_dag', 'count'", "no_such_run", "2"],
];

export function pullContract(name: FixtureName, via: Via = "database"): void {
  const onAirflow2 = name.startsWith("2");
  const pull = (caller: string, args: string, more: ParamChanges = {}, changes?: Partial<Context>) => {
    const [dag = "", task] = caller.split(" ");
    return call(
      testPull,
      { dag, run: recordedRun(name, dag).runId, task, call: `xcom_pull(${args})`, ...more },
      changes,
    );
  };

  test.each(REASONS)("tells %s why xcom_pull(%s) is None: %s", async (caller, args, code, repaired) => {
    const { returns, findings } = await pull(caller, args);
    expect(returns.text).toBe("None");
    // The API does not tell of do_xcom_push.
    expect(findings.map((finding) => finding.code)).toContain(
      via === "api" && code === "push_disabled" ? "no_result" : code,
    );
    const fix = findings.find((finding) => finding.fix)?.fix;
    if (repaired) expect(fix?.returns).toBe(repaired);
    if (fix) expect((await pull(caller, "", { call: fix.call })).returns.text).toBe(fix.returns);
  });

  test("says that a task returned None only where its log does", async () => {
    const settings = { ...context().settings, logsDir: undefined };
    const { findings, reason } = await pull(
      "pull_options pull_by_key",
      "'sender1'",
      {},
      { settings, airflow: undefined },
    );
    expect([findings[0]?.code, reason]).toEqual(["no_result", expect.stringContaining("not known")]);
  });

  test("explains a branch task's result by what it pushed", async () => {
    const { returns, findings } = await pull("fan_out all_clear", "'choose'");
    expect([returns.text, findings[0]?.code]).toEqual(
      onAirflow2 ? ['"all_clear"', undefined] : ["None", "branch"],
    );
  });

  test.each([
    ["a failed producer's value of another run", "dag_xcom baca_sensor", "'ringkas'", { run: "empty_list" }],
    ["the value of a task downstream", "fan_out list_readings", "'summarise', key='Count'", {}],
  ])("does not offer %s", async (_, caller, args, more) => {
    const { returns, findings } = await pull(caller, args, more);
    expect(returns.text).toBe("None");
    expect(findings).not.toEqual([]);
    expect(findings.filter(({ fix }) => fix)).toEqual([]);
  });

  test.each([
    ["'list_readings')[-1", "33"],
    ["'check')[1", "33"],
    ["'list_readings')[3", "IndexError: the list has 3 items, so none at 3"],
    ["'summarise')['count'", "2"],
    ["'summarise')['Count'", 'KeyError: "Count"'],
    ["'alert')['count'", "TypeError: 'NoneType' object is not subscriptable"],
  ])("applies the subscript of xcom_pull(%s]", async (written, text) => {
    expect((await pull("fan_out publish", "", { call: `xcom_pull(${written}]` })).returns.text).toBe(text);
  });

  test("answers a call that names no task by the version, which it infers", async () => {
    const { rows, findings, version } = await pull("fan_out publish", "key='highest'");
    expect(version.range ?? version.number).toContain(name.split("-")[0]);
    expect(rows.map((row) => row.preview)).toEqual(onAirflow2 ? ["33"] : []);
    const fix = { call: 'ti.xcom_pull(task_ids="summarise", key="highest")', returns: "33" };
    expect(findings).toMatchObject(onAirflow2 ? [] : [{ code: "no_task_named", fix }]);
  });

  test("tells a value that came too late, and a gap that was closed", async () => {
    const late = await pull("fan_out list_readings", "'summarise', key='count'");
    expect([late.returns.text, late.whenItRan?.text]).toEqual(["2", "None"]);
    expect(late.findings.map(({ code }) => code)).toEqual(["pushed_later", "not_upstream"]);
    const { returns, findings } = await pull("fan_out summarise", "'check'");
    expect([returns.text, returns.lazy, findings[0]?.code]).toEqual(["[31, 33]", onAirflow2, "index_gaps"]);
    expect(findings[0]?.fix?.returns).toBe(onAirflow2 ? undefined : "[31, None, 33]");
  });

  test("knows when default is used", async () => {
    const { returns, findings } = await pull("fan_out publish", "'alert', default='x'");
    expect(returns.text).toBe(onAirflow2 ? "'x'" : "None");
    expect(findings.find(({ code }) => code === "default_ignored")?.fix?.returns).toBe(
      onAirflow2 ? undefined : "'x'",
    );
  });

  test("does not explain XComs that are hidden from the viewer as missing", async () => {
    const viewer = {
      ...OPERATOR,
      scope: async () => ({ everyDag: true, dags: "all" as const, xcoms: ["fan_out"] }),
    };
    await asViewer(viewer, async () => {
      expect((await pull("fan_out publish", "'summarise', key='count'")).returns.text).toBe("2");
      expect((await pull("fan_out publish", "'settings', key='region'")).reason).not.toContain("flow_shapes");
      await expect(pull("flow_shapes templated", "'settings'")).rejects.toThrow("shows you no XComs");
    });
  });

  if (!hasLoops(name)) return;
  test("reads a loop's task in the caller's iteration, or from outside in all", async () => {
    const inside = await pull("looping refine.__loop_gate", "'refine.step'", { iteration: 2 });
    expect([inside.returns.text, inside.findings]).toEqual(["20", []]);
    expect((await pull("looping refine.step", "'mapped_body.scale'")).returns).toMatchObject({
      text: "[10, 20, 100, 200]",
      lazy: true,
    });
    const refused = await pull("looping refine.step", "'mapped_body.scale', map_indexes=0");
    expect(refused.findings.map(({ code }) => code)).toEqual(["refused"]);
  });
}
