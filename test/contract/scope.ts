import { getTableName, is, sql } from "drizzle-orm";
import { PgTable, pgTable } from "drizzle-orm/pg-core";
import { expect, test } from "vitest";
import { countDags } from "@/db/dags";
import { num } from "@/db/fields";
import * as tables from "@/db/schema/airflow";
import * as tables34 from "@/db/schema/airflow34";
import { countXcoms, exportXcoms, suggest } from "@/features/grid/operations";
import { findInLog, readLog, wholeLog } from "@/features/logs/operations";
import { listDags, listRuns, runFlow, runProgress, runTask } from "@/features/run/operations";
import { storage } from "@/features/storage/operations";
import { downloadXcom } from "@/features/value/operations";
import type { Operation } from "@/lib/operations/operation";
import { type DagSet, includes, NOBODY, OPERATOR, SIGNED_OUT } from "@/lib/viewer";
import { asViewer, call, downloaded, read } from "../support/context";
import { rowsOf } from "../support/listing";

const OWN = ["fan_out", "payload_sizes"];
const AWKWARD_NAMES = ['a","dag_xcom', "b\\", "c'?$1", "한"];
const runId = "manual__2026-11-01T00:00:00+00:00";

const seeing = <T>(dags: DagSet, xcoms: DagSet, work: () => T) =>
  asViewer(
    {
      scope: async () => ({ dags, xcoms, everyDag: dags === "all" }),
      mayReadLogs: async (id) => id === "fan_out",
    },
    work,
  );
const limited = <T>(work: () => T) => seeing(OWN, [...OWN, ...AWKWARD_NAMES], work);

const rowsIn = (from: PgTable | string) =>
  read(async (db) => {
    const table = typeof from === "string" ? sql.raw(from) : from;
    return (await db.select({ rows: num(sql`count(*)`) }, sql`from ${table}`))[0]?.rows;
  });

/** As under an auth manager that decides by DAG: only what is asked for is granted, and only for that read. */
function askingEach<T>(allowed: string[], work: () => T): T {
  const scope = async (needed: DagSet) => {
    const listed = (await asViewer(OPERATOR, () => call(listDags, {}))).rows.map(({ dagId }) => dagId);
    const dags = allowed.filter((dagId) => includes(needed, dagId));
    return {
      dags,
      xcoms: dags,
      undecided: listed.filter((dagId) => !includes(needed, dagId)),
      everyDag: false,
    };
  };
  return asViewer({ scope, mayReadLogs: async () => true }, work);
}

export function scopeContract(): void {
  test("asking about each DAG as it turns up gives what knowing them all gives", async () => {
    const [row] = await rowsOf({ dag: "fan_out" });
    const [hidden] = await rowsOf({ dag: "dag_xcom" });
    const run = { dag: "fan_out", run: runId };
    const requests = [
      () => rowsOf({ limit: 7 }),
      () => rowsOf({ q: "1" }),
      () => rowsOf({ sort: "key" }),
      () => call(suggest, { field: "dag" }),
      () => call(suggest, { field: "task" }),
      () => call(listDags, {}),
      () => call(listRuns, { limit: 50 }),
      () => call(runFlow, run),
      () => call(runTask, { ...run, task: row?.taskId }),
      () => downloaded(downloadXcom, { id: row?.id }),
      () => downloaded(downloadXcom, { id: hidden?.id }).catch((error) => error.code),
    ];
    for (const request of requests)
      expect(await askingEach<unknown>(OWN, request), String(request)).toEqual(
        await seeing<unknown>(OWN, OWN, request),
      );
  });

  test("a limited viewer gets exactly the rows that filtering by their DAGs gives", async () => {
    const filters = [{}, { sort: "size" }, { sort: "key" }, { q: "1" }, { key_has: "RE" }, { task_has: "a" }];
    for (const filter of filters) {
      const expected = await rowsOf({ ...filter, dag: OWN });
      expect(expected.length, JSON.stringify(filter)).toBeGreaterThan(0);
      expect(await limited(() => rowsOf(filter))).toEqual(expected);
    }
    expect(await limited(() => downloaded(exportXcoms, {}))).toBe(
      await downloaded(exportXcoms, { dag: OWN }),
    );
    const count = (await rowsOf({ dag: OWN })).length;
    expect(await limited(() => call(countXcoms))).toEqual({ count, accuracy: "exact" });
    expect((await limited(() => call(suggest, { field: "dag" }))).names).toEqual(OWN);
    const { dags, diskBytes } = await limited(() => call(storage));
    expect([dags.map((dag) => dag.dagId).sort(), diskBytes]).toEqual([OWN, null]);
  });

  test("a hidden DAG's XCom, run and log cannot be had by their names", async () => {
    const [hidden] = await rowsOf({ dag: "dag_xcom" });
    const task = { dag: "dag_xcom", run: runId, task: "ringkas" };
    const missing = { status: 404 };
    await expect(limited(() => downloaded(downloadXcom, { id: hidden?.id }))).rejects.toMatchObject(missing);
    await expect(limited(() => call(runProgress, task))).rejects.toMatchObject(missing);
    for (const operation of [readLog, findInLog, wholeLog] as Operation[]) {
      const log = seeing("all", "all", () => call(operation, { ...task, find: "a" }));
      await expect(log).rejects.toMatchObject({ code: "logs_forbidden" });
    }
  });

  test("runs can be read without their XComs", async () => {
    expect(await seeing("all", [], () => rowsOf())).toEqual([]);
    const { tasks } = await seeing("all", [], () => call(runProgress, { dag: "dag_xcom", run: runId }));
    expect(tasks.map((task) => task.taskId)).toContain("ringkas");
    expect(await read(countDags)).toBeGreaterThan(8);
  });

  test("every table is narrowed, however a query names it", async () => {
    const layout = await read(async (db) => db.layout);
    const all = [...Object.values(tables), ...Object.values(tables34)].filter((table) => is(table, PgTable));
    const before34 = ["xcom", "rendered_task_instance_fields", "task_instance_history"];
    const only34 = /^(dynamic_region|xcom_v|rtif_v|legacy_)/;
    for (const table of all) {
      const name = getTableName(table);
      if (name === "log_template" || (layout.takesTriesBack && name === "task_instance_history")) continue;
      if (layout.name === "3.4" ? before34.includes(name) : only34.test(name)) continue;
      for (const from of [table, name]) expect(await asViewer(NOBODY, () => rowsIn(from)), name).toBe(0);
      expect(await seeing(["unknown"], ["unknown"], () => rowsIn(table)), name).toBe(0);
    }
  });

  test("a table without a rule, a table's statistics and a read for nobody are refused", async () => {
    await expect(rowsIn(pgTable("connection", {}))).rejects.toThrow(/no rule/);
    const estimate = () => read((db) => db.select({ rows: num(db.dialect.estimatedRows("dag_run")) }, sql``));
    await expect(limited(estimate)).rejects.toThrow(/seesEverything/);
    await expect(asViewer(SIGNED_OUT, rowsOf)).rejects.toMatchObject({ code: "not_signed_in" });
  });
}
