import { expect, test } from "vitest";
import { dagTable } from "@/features/fields/operations";
import { xcomRow } from "@/features/value/operations";
import { call } from "../support/context";
import { rowsOf } from "../support/listing";

export function fieldsContract(): void {
  test("a condition finds a field, a key's value and a long integer, and never a secret", async () => {
    const keysWhere = async (where: string, dag: string) =>
      (await rowsOf({ where, dag, run_has: "11-01" })).map(({ key }) => key);
    expect(await keysWhere("highest > 32", "fan_out")).toEqual(["highest", "return_value"]);
    expect(await keysWhere("9007199254740993 in ids", "awkward_values")).toEqual(["big_int_nested"]);
    expect(await keysWhere("9007199254740992 in ids", "awkward_values")).toEqual([]);
    expect(await keysWhere("password != ''", "awkward_values")).toEqual([]);
  });

  test("a table has a row for each run, with fields of tasks, of mapped tasks and of the conf", async () => {
    const column = ["process_data/usd", "(conf)/usd"];
    const prices = await call(dagTable, { dag: "price_tracking", column, where: "usd > 67000" });
    expect(prices.rows.map(({ cells }) => cells.map((cell) => cell?.text))).toEqual([
      ["67310.25", "67310.25"],
      ["67250.5", undefined],
    ]);
    expect((await call(xcomRow, { id: prices.rows[0]?.cells[0]?.id })).preview).toContain("67310.25");
    const { rows } = await call(dagTable, {
      dag: "fan_out",
      column: ["check", "len(list_readings)"],
      limit: 1,
    });
    expect(rows[0]?.cells).toMatchObject([{ text: "2 × 31 to 33", count: 2 }, { number: "3" }]);
  });
}
