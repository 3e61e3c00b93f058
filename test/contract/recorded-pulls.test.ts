/** Puts the XComs that real `xcom_pull` calls saw into Airflow's tables, and makes the same calls on them. */

import { randomUUID } from "node:crypto";
import { describe, test } from "vitest";
import { findCaller } from "@/features/pull/facts";
import { pullLookup } from "@/features/pull/lookup";
import { expectRecordedAnswers, type Recording, readRecording } from "@/lib/pull/fixtures/recording";
import { context } from "../support/context";
import { execute } from "../support/fixtures";
import { withFixture } from "../support/in-process";

/** Columns that are not given come from a recorded row, and names that the layout lacks are ignored. */
const insert = (table: string, row: object) =>
  `insert into ${table} select made.* from (select * from ${table} limit 1) model,
    json_populate_record(cast(model as ${table}), '${JSON.stringify(row)}') made`;

function statements({ runs, xcoms }: Recording, version: string): string[] {
  const instances = new Map<string, string>();
  const runPk = (dagId: string, runId: string) =>
    9000 + runs.findIndex((run) => run.dagId === dagId && run.runId === runId);
  const ofRuns = runs.map(({ dagId, runId, logicalDate, date }) =>
    insert("dag_run", {
      id: runPk(dagId, runId),
      dag_id: dagId,
      run_id: runId,
      logical_date: logicalDate,
      execution_date: date,
      run_after: date,
    }),
  );
  const ofXcoms = xcoms.flatMap(({ dagId, runId, taskId, mapIndex, key, timestamp, isNone }) => {
    const at = { dag_id: dagId, run_id: runId, task_id: taskId, map_index: mapIndex, region_index: mapIndex };
    const known = instances.get(JSON.stringify(at));
    const id = known ?? randomUUID();
    instances.set(JSON.stringify(at), id);
    const table = version.startsWith("3.4") ? "xcom_v2" : "xcom";
    const json = isNone ? "null" : "1";
    return [
      ...(known
        ? []
        : [insert("task_instance", { ...at, id, working_set: true, region_id: "0".repeat(32) })]),
      insert(table, {
        ...at,
        id: randomUUID(),
        task_instance_id: id,
        dag_run_id: runPk(dagId, runId),
        key,
        timestamp,
        value: null,
      }),
      `update ${table} set value = '${json}' where value is null`,
    ];
  });
  return [...ofRuns, ...ofXcoms];
}

describe.each([
  ["2.11-postgres", "2.11.2"],
  ["3.1-postgres", "3.1.8"],
  ["3.4-postgres", "3.4.1"],
])("%s", (name, version) => {
  const fixture = withFixture(name);

  test("the database look-up agrees with 300 real calls", async () => {
    const recording = readRecording(version);
    await execute(fixture().databaseUrl, statements(recording, version).join(";\n"));
    const runIds = [...new Set(recording.calls.map(({ runId }) => runId))];
    const lookups = new Map<string, ReturnType<typeof pullLookup>>();
    for (const runId of runIds)
      lookups.set(
        runId,
        pullLookup(
          context().source,
          await findCaller(context().source, { dagId: "pull_calls", runId, taskId: "caller" }),
        ),
      );
    await expectRecordedAnswers(version, ({ runId }) => lookups.get(runId) as ReturnType<typeof pullLookup>);
  });
});
