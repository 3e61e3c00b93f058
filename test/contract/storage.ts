import { expect, test } from "vitest";
import { usageInRuns } from "@/db/storage/usage";
import { decodeXcomId } from "@/db/xcoms/position";
import { storage } from "@/features/storage/operations";
import { call, read } from "../support/context";
import { rowsOf } from "../support/listing";

const sumOf = (parts: { bytes: number }[]) => parts.reduce((sum, part) => sum + part.bytes, 0);

export function storageContract(): void {
  test("a small table's storage is exact, and agrees with the grid", async () => {
    const rows = await rowsOf({ tries: "all" });
    const { estimated, total, dags, keys, days, largest, limit } = await call(storage);
    expect([estimated, total.rows, total.bytes, sumOf(days)]).toEqual([
      false,
      rows.length,
      sumOf(rows),
      sumOf(rows),
    ]);
    expect(total.large).toBe(rows.filter((row) => row.bytes > 48 * 1024).length);
    for (const dag of dags) {
      const own = rows.filter((row) => row.dagId === dag.dagId);
      expect([dag.rows, dag.bytes]).toEqual([own.length, sumOf(own)]);
    }
    expect([dags[0]?.dagId, keys[0]?.dagId, largest[0]?.bytes]).toEqual([
      "payload_sizes",
      "payload_sizes",
      298_890,
    ]);
    expect(days.map(({ day }) => day)).toEqual(
      [...new Set(rows.map((row) => row.timestamp.slice(0, 10)))].sort(),
    );
    expect(limit.bytes).toBeGreaterThan(298_890);
  });

  test("a sampled run is sized as the exact count sizes it", async () => {
    const [row] = await rowsOf({ dag: "payload_sizes" });
    const runPks = [decodeXcomId(row?.id ?? "").runPk];
    const [quick, exact] = await read(async (db) => [
      await usageInRuns(db, runPks, false),
      await usageInRuns(db, runPks, true),
    ]);
    expect(exact?.length).toBeGreaterThan(0);
    expect(quick).toEqual(expect.arrayContaining(exact ?? []));
  });
}
