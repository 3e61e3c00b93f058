import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { poll } from "./poll";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("waits as long as each step answers, until it is stopped", async () => {
  const start = Date.now();
  const times: number[] = [];
  const stop = poll(5, async () => 10 * times.push(Date.now() - start));
  await vi.advanceTimersByTimeAsync(40);
  stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(times).toEqual([5, 15, 35]);
});

test("stopping during a step aborts it, and none follows", async () => {
  const step = vi.fn(
    (stopped: AbortSignal) =>
      new Promise<number>((resolve) => stopped.addEventListener("abort", () => resolve(1))),
  );
  const stop = poll(0, step);
  await vi.advanceTimersByTimeAsync(1);
  stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(step).toHaveResolvedTimes(1);
  expect(step).toHaveBeenCalledOnce();
});
