import { expect, test } from "vitest";
import { earliestFirst } from "@/features/history/lines";
import { compareRuns, diffXcoms, xcomHistory } from "@/features/history/operations";
import { sameValue } from "@/features/history/same-value";
import type { XcomRow } from "@/lib/airflow/models";
import type { FixtureName } from "../airflow/record/fixtures";
import { call, context } from "../support/context";
import { historyPages, idsOf, rowsOf } from "../support/listing";
import { hasLoops } from "./run";

export function acrossRunsContract(name: FixtureName): void {
  test("history has the grid's rows, marks changes and names the runs without the value", async () => {
    const series = { dag: "dag_xcom", task: "ringkas", key: "return_value" };
    const whole = await call(xcomHistory, series);
    const { rows, missing } = whole;
    expect(idsOf(rows).sort()).toEqual(idsOf(await rowsOf(series)).sort());
    expect(rows).toEqual(rows.toSorted(earliestFirst).reverse());
    expect(rows.map((row) => row.changed)).toEqual(
      rows.map((row, at) => at < rows.length - 1 && row.preview !== rows[at + 1]?.preview),
    );
    expect(rows.map((row) => row.numbers?.['["rata_rata"]'])).toContain("26.6");
    expect(missing.map((run) => run.taskState)).toEqual(["failed"]);

    const pages = await historyPages({ ...series, limit: 1 });
    expect(pages.flatMap((page) => page.rows)).toEqual(rows);
    expect(pages.flatMap((page) => page.missing)).toEqual(missing);
  });

  test("history compares each map index with itself, on any page", async () => {
    const mapped = (await rowsOf({ dag: "fan_out" })).find((row) => row.mapIndex >= 0);
    const series = { dag: "fan_out", task: mapped?.taskId, key: mapped?.key };
    const rows = (await historyPages({ ...series, limit: 1 })).flatMap((page) => page.rows);
    expect(idsOf(rows)).toEqual(idsOf(await rowsOf(series)));
    expect(rows.map((row) => row.previousId)).toEqual(
      rows.map((row, at) => rows.slice(at + 1).find((other) => other.mapIndex === row.mapIndex)?.id ?? null),
    );
  });

  if (hasLoops(name))
    test("in a loop, history compares each iteration with the one before", async () => {
      const series = { dag: "looping", task: "refine.step", key: "return_value" };
      const rows = (await historyPages({ ...series, limit: 1 })).flatMap((page) => page.rows);
      expect(rows.map(({ preview, changed }) => `${preview} ${changed}`).sort()).toEqual([
        "10 false",
        "20 true",
        "30 true",
      ]);
    });

  test("large values are compared byte for byte", async () => {
    const rows = await rowsOf({ dag: "payload_sizes" });
    const [large, small] = [rows.find((row) => row.bytes > 250_000), rows.find((row) => row.bytes === 42)];
    if (!large || !small) throw new Error("The recording lacks a value.");
    const isSame = (row: XcomRow) =>
      sameValue(context().source, { row: large }, { row: { ...row, bytesEstimated: true } });
    expect(await isSame(large)).toBe(true);
    expect(await isSame(small)).toBe(false);
  });

  test("a failed run is compared with the previous successful one", async () => {
    const { missing } = await call(xcomHistory, { dag: "dag_xcom", task: "ringkas" });
    const { run, base, differences } = await call(compareRuns, { dag: "dag_xcom", run: missing[0]?.runId });
    expect([run.state, base?.state]).toEqual(["failed", "success"]);
    expect(differences.map(({ status, before }) => [status, before?.taskId])).toEqual([
      ["changed", "baca_sensor"],
      ["removed", "ringkas"],
    ]);
    const [{ before, after } = {}] = differences;
    const { counts, changes } = await call(diffXcoms, { before: before?.id, after: after?.id });
    expect(counts).toEqual({ added: 0, changed: 0, removed: JSON.parse(before?.preview ?? "").length });
    expect(changes[0]?.path).toBe("[0]");
  });
}
