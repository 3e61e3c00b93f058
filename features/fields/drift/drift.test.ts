import { expect, test } from "vitest";
import { ours, score, seedsFrom } from "@/bench/drift-score";
import { generate } from "@/bench/series";

test("meets its targets on series that it was not tuned to", () => {
  const { f1, uneventful, awkward } = score(ours, seedsFrom(5000, 45));
  expect(f1).toBeGreaterThan(0.93);
  expect(uneventful).toBeLessThan(0.02);
  expect(awkward).toBeLessThan(0.1);
});

test("one incident does not hide the next, up to five in forty runs", () => {
  const series = generate("row counts", 1);
  const planted = [12, 17, 23, 30, 39];
  const values = series.values
    .slice(0, 40)
    .map((value, at) => (planted.includes(at) ? value * (at % 2 ? 0 : 5) : value));
  expect(ours({ ...series, values, times: series.times.slice(0, 40) })).toMatchObject(
    planted.map((at) => ({ kind: "spike", at })),
  );
});

test("a total for the month starts over unremarked, and a fall between two months does not", () => {
  const times = Array.from({ length: 150 }, (_, day) => Date.UTC(2026, 0, day + 1));
  const values = times.map((time, at) => new Date(time).getUTCDate() * 4800 + ((at * at) % 997));
  const series = { ...generate("row counts", 1), times };
  expect(ours({ ...series, values })).toEqual([]);
  expect(ours({ ...series, values: values.with(110, 12) })).toMatchObject([{ kind: "spike", at: 110 }]);
});
