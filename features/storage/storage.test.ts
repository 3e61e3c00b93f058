import { expect, test } from "vitest";
import { spreadOver } from "@/db/storage/sample";
import { growth, pushedBefore } from "./growth";

const day = (name: string, bytes: number) => ({ day: name, rows: 1, bytes, storedBytes: bytes, large: 0 });
const DAYS = [day("2024-02-28", 5), day("2024-03-01", 7)];

test("growth has every day, those without a push too", () => {
  expect(growth(DAYS).map(({ day, bytes }) => `${day} ${bytes}`)).toEqual([
    "2024-02-27 0",
    "2024-02-28 5",
    "2024-02-29 5",
    "2024-03-01 12",
  ]);
  expect(growth([day("1970-01-01", 1), ...DAYS]).at(0)).toEqual({ day: "2014-02-23", bytes: 1 });
});

test("a clean leaves the day that it names", () => {
  expect(pushedBefore(DAYS, "2024-03-01")).toMatchObject({ rows: 1, bytes: 5 });
});

test.each([2, 3, 10, 24])("a sample is fair to %i DAGs that take turns", (dags) => {
  const ids = spreadOver(1, 480_000, 2400);
  const share = (ids.filter((id) => id % dags === 0).length / ids.length) * dags;
  expect(Math.abs(share - 1)).toBeLessThan(0.25);
  expect(Math.min(...ids)).toBeGreaterThanOrEqual(1);
  expect(Math.max(...ids)).toBeLessThanOrEqual(480_000);
});
