import { expect, test } from "vitest";
import { listDags, listRuns, runConf, runFlow, runTask } from "@/features/run/operations";
import type { RunAddress } from "@/lib/links";
import { addressParams } from "@/lib/links";
import { type FixtureName, readExpected } from "../airflow/record/fixtures";
import { call } from "../support/context";
import type { Via } from "./via";
import { givenBy } from "./via";

/** The first recorded run of a DAG. */
export function recordedRun(name: FixtureName, dagId: string) {
  const runIds = readExpected(name).xcoms.flatMap((xcom) => (xcom.dagId === dagId ? xcom.runId : []));
  return { dagId, runId: runIds.filter((runId) => runId.startsWith("manual")).sort()[0] ?? "" };
}

export const hasLoops = (name: FixtureName) =>
  readExpected(name).xcoms.some((xcom) => xcom.dagId === "looping");

export function runContract(name: FixtureName, via: Via = "database"): void {
  const edgesOf = async (dagId: string) =>
    (await call(runFlow, addressParams(recordedRun(name, dagId)))).edges
      .map(({ from, to, labels }) => `${from} > ${to}: ${labels}`)
      .sort();
  const detailOf = (dagId: string, taskId: string, instance: Partial<RunAddress> = {}) =>
    call(runTask, addressParams({ ...recordedRun(name, dagId), ...instance, taskId }));

  const knowsInputs = via === "database";

  if (knowsInputs)
    test("reads every form of reference as an edge", async () => {
      expect(await edgesOf("flow_shapes")).toEqual([
        "by_keyword > order_only: ",
        "extract.nested.letters > zipped: expand return_value",
        "extract.numbers > mapped: expand return_value",
        "extract.numbers > templated: return_value",
        "extract.numbers > zipped: expand return_value",
        "settings > by_keyword: limit",
        "settings > mapped: region",
        "settings > templated: region",
        "start > settings: ",
        "templated > from_f_string: return_value",
      ]);
      expect(await edgesOf("fan_out")).toEqual([
        "check > summarise: return_value",
        "choose > alert: ",
        "choose > all_clear: ",
        "list_readings > check: expand return_value",
        "summarise > choose: highest",
        "summarise > publish: count",
      ]);
    });

  test("folds a mapped task and finds its gap", async () => {
    const { tasks, source } = await call(runFlow, addressParams(recordedRun(name, "fan_out")));
    expect(source).toMatch(
      via === "api"
        ? /api/
        : name.startsWith("2")
          ? /latest/
          : name.includes("upgraded")
            ? /ran|latest/
            : /ran/,
    );
    expect(tasks.map(({ taskId }) => taskId).join(" ")).toBe(
      "list_readings check summarise choose publish alert all_clear",
    );
    expect(tasks[1]).toMatchObject({
      states: [{ state: "success", count: 3 }],
      lastIndex: 2,
      keys: [{ key: "return_value", count: 2 }],
      gaps: { key: "return_value", count: 1, ranges: [[1, 1]] },
    });
    expect(tasks[4]).toMatchObject({
      tryNumber: 2,
      keys: [{ preview: "2" }, { key: "try", count: 1, preview: "2" }],
    });
    expect(tasks[5]).toMatchObject({ states: [{ state: "skipped" }], keyCount: 0 });
  });

  test("gives a task's indexes, outputs and rendered fields", async () => {
    const check = await detailOf("fan_out", "check", { mapIndex: 2 });
    expect(check.indexes.map(({ row }) => row?.preview)).toEqual(["31", undefined, "33"]);

    expect(check.outputs.map((row) => row.preview)).toEqual(["33"]);
    expect(check.rendered).toContainEqual({ name: "op_kwargs", text: '{"reading": 33}' });
    expect((await detailOf("flow_shapes", "templated")).rendered).toContainEqual({
      name: "bash_command",
      text: "echo eu 2",
    });
    expect((await detailOf("fan_out", "check")).instance?.mapIndex).toBe(0);
    expect((await detailOf("fan_out", "check", { mapIndex: 3 })).instance).toBeNull();
    expect((await detailOf("fan_out", "publish", { mapIndex: 0 })).instance).toBeNull();
  });

  if (knowsInputs)
    test("gives a task's inputs, and the item that it received", async () => {
      const check = await detailOf("fan_out", "check", { mapIndex: 2 });
      expect(check.inputs.map(({ rows }) => rows?.map((row) => row.preview))).toEqual([["[31, -999, 33]"]]);
      expect(check.inputs[0]?.received).toMatchObject({ path: "/2", preview: "33" });
      const transformed = await detailOf("flow_shapes", "mapped", { mapIndex: 1 });
      expect(transformed.inputs.map(({ received }) => received)).toEqual([undefined, undefined]);
    });

  test("shows no secret in any run's graph or conf", async () => {
    const { rows } = await call(listRuns, { limit: 500 });
    for (const run of rows.filter(givenBy(via))) {
      const shown = JSON.stringify([
        await call(runFlow, addressParams(run)),
        await call(runConf, addressParams(run)),
      ]);
      expect(shown).toContain(run.runId);
      expect(shown).not.toContain("made-up-");
    }
  });

  test("lists runs by DAG and state, page by page", async () => {
    const all = await call(listRuns, { limit: 500 });
    const current = readExpected(name).xcoms.filter((xcom) => xcom.current !== false);
    for (const { dagId, runId, xcoms } of all.rows)
      expect(xcoms).toBe(
        via === "api"
          ? undefined
          : current.filter((xcom) => xcom.dagId === dagId && xcom.runId === runId).length,
      );
    const first = await call(listRuns, { limit: 4 });
    const second = await call(listRuns, { limit: 4, cursor: first.next });
    expect([...first.rows, ...second.rows]).toEqual(all.rows.slice(0, 8));
    const failed = await call(listRuns, { limit: 50, state: "failed", dag_has: "G_XC" });
    expect(failed.rows.map(({ runId }) => runId)).toEqual(["empty_list"]);
    expect(
      (await call(listDags, { dag_has: "XCOM", dag_after: "01_xcoms" })).rows.map(({ dagId }) => dagId),
    ).toEqual(["02_xcom", "dag_xcom"]);
  });

  if (!hasLoops(name)) return;
  test("folds a loop, and unfolds one iteration", async () => {
    expect(await edgesOf("looping")).toContain(
      "mapped_body.batches > mapped_body.scale: expand return_value",
    );
    const { tasks } = await call(runFlow, addressParams(recordedRun(name, "looping")));
    expect(tasks.find(({ taskId }) => taskId === "refine.step")).toMatchObject({
      lastIndex: -1,
      iterations: { first: 1, last: 3 },
    });
    expect((await detailOf("looping", "refine.step")).outputs.map((row) => row.preview)).toEqual(["30"]);
    const scale = await detailOf("looping", "mapped_body.scale", { iteration: 1, mapIndex: 1 });
    expect(scale.indexes.map(({ row }) => row?.preview)).toEqual(["10", "20"]);
    expect(scale.inputs[0]?.rows?.map((row) => row.iteration)).toEqual([1]);
  });
}
