/** Every operation gives the same answer through the database and through the API, but for `DIFFERENCES`. */

import { expect, test } from "vitest";
import { dagDrift, dagFields, dagTable } from "@/features/fields/operations";
import { countXcoms, exportXcoms, listXcoms, suggest } from "@/features/grid/operations";
import { compareRuns, diffXcoms, xcomHistory } from "@/features/history/operations";
import { readLog } from "@/features/logs/operations";
import { testPull } from "@/features/pull/operations";
import {
  listDags,
  listRuns,
  runConf,
  runFlow,
  runProgress,
  runTask,
  taskLinks,
} from "@/features/run/operations";
import { storage } from "@/features/storage/operations";
import { dagForm, triggerableDags } from "@/features/trigger/operations";
import { getXcom } from "@/features/value/operations";
import { isAppError } from "@/lib/errors";
import { addressParams, logParams } from "@/lib/links";
import type { Operation } from "@/lib/operations/operation";
import type { ParamChanges } from "@/lib/url";
import type { FixtureName } from "../airflow/record/fixtures";
import { call, downloaded } from "../support/context";
import { pageOf, pagesOf, rowsOf } from "../support/listing";
import { hasLoops } from "./run";
import { isListable } from "./via";

type Json = Record<string, unknown>;
type Through = <T>(source: "database" | "api", work: () => Promise<T>) => Promise<T>;

const isRow = (one: Json) => "preview" in one && "bytesEstimated" in one;
const nameOf = (row: Json) => JSON.stringify([row.runId, row.taskId, row.mapIndex, row.iteration, row.key]);

/** As `docs/versions.md` states them: the fields that may differ, in the objects that have them. */
const DIFFERENCES: [why: string, fieldsOf: (one: Json) => string[] | false][] = [
  [
    "each source spells its own ids, cursors and run numbers",
    () => ["id", "previousId", "next", "previous", "runNumber", "version"],
  ],
  ["a row names its try only inside a loop", (one) => isRow(one) && one.iteration === null && ["attemptId"]],
  [
    "a size is that of the API's spelling, and rough for a large value",
    (one) =>
      isRow(one) &&
      (Number(one.bytes) > 60_000 || /[^ -~]|\de-|0\.0000/.test(String(one.preview))) && [
        "bytes",
        "bytesEstimated",
      ],
  ],
  ["a list of runs has no counts", (one) => "runType" in one && ["xcoms"]],
  ["what a task takes is known only where its file spells that out", () => ["labels", "inputs", "unseen"]],
  [
    "a task without templated fields has none, not an empty list",
    (one) => JSON.stringify(one.rendered ?? []) === "[]" && ["rendered"],
  ],
  ["the definition is the latest", (one) => typeof one.source === "string" && ["source"]],
];

/** Airflow 2's API turns some values into text, says so, and sorts the keys of objects. */
function withoutTextOf(changed: Set<string>, one: Json): Json {
  const sorted = (value: unknown) =>
    typeof value === "string"
      ? [...value].sort().join("")
      : Array.isArray(value)
        ? value.map((item) => JSON.stringify(item)).sort()
        : value;
  const lost =
    isRow(one) && changed.has(nameOf(one))
      ? ["type", "preview", "bytes", "bytesEstimated", "numbers", "changed", "text", "match"]
      : "lastIndex" in one
        ? ["preview"]
        : [];
  return Object.fromEntries(
    Object.entries(one)
      .filter(([name]) => !lost.includes(name) && name !== "asText")
      .map(([name, value]) => [
        name,
        ["preview", "text", "conf", "schema", "fields", "rendered"].includes(name) ? sorted(value) : value,
      ]),
  );
}

export function parityContract(name: FixtureName, through: Through): void {
  const onAirflow2 = name.startsWith("2");
  const changed = new Set<string>();

  const comparable = (answer: unknown): unknown =>
    JSON.parse(JSON.stringify(answer), (_, one) => {
      // The same float may be spelled 0.0000001 or 1e-7.
      if (typeof one === "string")
        return one.replace(/\b(0\.0000\d+|[\d.]+e-\d+)/g, (float) => String(Number(float)));
      if (typeof one !== "object" || one === null || Array.isArray(one)) return one;
      const differing = DIFFERENCES.flatMap(([, fieldsOf]) => fieldsOf(one) || []);
      const kept = onAirflow2 ? withoutTextOf(changed, one) : one;
      return Object.fromEntries(Object.entries(kept).filter(([name]) => !differing.includes(name)));
    });

  async function expectSame(label: string, work: () => Promise<unknown>) {
    const answer = () =>
      work().catch((error) => (isAppError(error) ? { refused: error.code } : Promise.reject(error)));
    const [expected, given] = [await through("database", answer), await through("api", answer)];
    expect.soft(comparable(given), label).toEqual(comparable(expected));
  }

  const same = (operation: Operation, params: ParamChanges = {}) =>
    expectSame(`${operation.summary}: ${JSON.stringify(params)}`, () => call(operation, params));

  test("lists the same rows in the same order", async () => {
    for (const row of await through("api", rowsOf)) if (row.asText) changed.add(nameOf(row));
    await expectSame("all rows", async () => (await rowsOf()).filter(isListable));
    await same(listXcoms, { q: "26, 27", dag_has: "xcom" });
    await same(listXcoms, { sort: "key", order: "desc", dag: "fan_out" });
    await same(countXcoms, { task_has: "sen", dag_has: "o" });
    await same(suggest, { field: "run", dag: "dag_xcom" });
  });

  test("gives each value to the digit", async () => {
    const texts = async () => {
      const rows = (
        await rowsOf({ dag: ["awkward_values", "value_types", "payload_sizes", "looping"] })
      ).filter((row) => !changed.has(nameOf(row)));
      return Promise.all(rows.map(({ id }) => call(getXcom, { id, reveal: 1 })));
    };
    await expectSame("values", texts);
  });

  test("gives the same DAGs, forms, runs, graphs and tasks", async () => {
    await same(listDags);
    await same(triggerableDags, { has: "xcom" });
    await same(listRuns, { limit: 500 });
    await same(listRuns, { dag_has: "XCOM", state: "success" });
    const { rows: runs } = await through("database", () => call(listRuns, { limit: 500 }));
    for (const run of new Map(runs.map((run) => [run.dagId + run.state, run])).values()) {
      if (!isListable(run)) continue;
      const address = addressParams(run);
      for (const operation of [runProgress, runFlow, dagForm]) await same(operation, address);
      await expectSame("its conf", async () => ({ fields: await call(runConf, address) }));
      if (!["fan_out", "looping", "awkward_logs"].includes(run.dagId)) continue;
      for (const task of (await through("database", () => call(runProgress, address))).tasks) {
        await same(runTask, addressParams({ ...run, ...task }));
        const attempt = { ...logParams({ ...run, ...task }), attempt: task.attemptId };
        await same(taskLinks, attempt);
        await expectSame(`the log of ${task.taskId}`, async () => {
          const { tries, missing, live, lines } = await call(readLog, attempt);
          return { tries, missing: missing?.code, live, hasLines: lines.length > 0 };
        });
      }
    }
    await same(runFlow, { dag: "fan_out", run: "nope" });
    await same(runFlow, { dag: "~", run: "~" });
  }, 300_000);

  test("gives the same histories, comparisons and diffs", async () => {
    await same(xcomHistory, { dag: "dag_xcom", task: "ringkas" });
    await same(xcomHistory, { dag: "fan_out", task: "check", limit: 3 });
    await same(xcomHistory, { dag: "looping", task: "mapped_body.scale" });
    for (const dag of ["dag_xcom", "fan_out", "price_tracking", "nope"]) await same(compareRuns, { dag });
    for (const dag of ["dag_xcom", "fan_out", "looping"])
      for (const operation of [dagFields, dagTable, dagDrift]) await same(operation, { dag });
    await expectSame("a diff", async () => {
      const [after, before] = await rowsOf({ dag: "dag_xcom", task: "baca_sensor" });
      return call(diffXcoms, { before: before?.id, after: after?.id });
    });
  });

  test.each([
    ["fan_out", "publish", "'check'"],
    ["fan_out", "publish", "['summarise', 'choose', 'nobody'], key='count'"],
    ["fan_out", "publish", "'check', map_indexes=[2, 1, 0]"],
    ["fan_out", "publish", "key='highest'"],
    ["fan_out", "publish", "'ringkas', dag_id='dag_xcom', include_prior_dates=True"],
    ["price_tracking", "process_data", "'process_data', include_prior_dates=True, map_indexes=-1"],
    ["looping", "refine.step", "'mapped_body.scale'"],
  ])("%s %s reads the same with xcom_pull(%s)", async (dag, task, args) => {
    const [run] = (await through("database", () => call(listRuns, { dag }))).rows;
    await same(testPull, { dag, run: run?.runId ?? "none", task, call: `xcom_pull(${args})` });
  });

  if (onAirflow2)
    test("labels what has been turned into text, and names the run that cannot be listed", async () => {
      const pages = await through("api", () => pagesOf({ limit: 1000 }));
      expect(pages.flatMap((page) => page.unlisted ?? [])).toMatchObject([{ dagId: "pickled_values" }]);
      const labelled = pages.flatMap((page) => page.rows).filter(({ asText }) => asText === "yes");
      expect(labelled.map(({ key }) => key)).toContain("datetime_seoul");
      expect(labelled.filter(({ preview }) => !preview.includes("@version="))).toEqual([]);
      expect(await through("api", () => downloaded(exportXcoms))).toMatch(/pickled_values,.*fails to list/);
    });

  test("says what needs the database", async () => {
    const refusal = { code: "needs_database", message: expect.stringContaining("--database-url") };
    await expect(through("api", () => call(storage))).rejects.toMatchObject(refusal);
    if (hasLoops(name))
      await expect(through("api", () => pageOf({ tries: "all" }))).rejects.toMatchObject(refusal);
  });
}
