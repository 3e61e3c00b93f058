import { fstatSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { readLog } from "@/features/logs/operations";
import { withParams } from "@/lib/url";
import { call, context } from "@/test/support/context";
import { withFixture } from "@/test/support/in-process";
import { answerRequest } from "./http";

withFixture("3.4-sqlite");

function isOf(file: string, descriptor: string): boolean {
  try {
    return fstatSync(Number(descriptor)).ino === statSync(file).ino;
  } catch {
    // The listing's own descriptor is closed by now.
    return false;
  }
}

test("a download that its client leaves before the first byte closes its file", async () => {
  const task = { dag: "dag_xcom", run: "empty_list", task: "ringkas" };
  const file = (await call(readLog, task)).source?.location ?? "";
  const timesOpen = () => readdirSync("/dev/fd").filter((descriptor) => isOf(file, descriptor)).length;
  const left = new AbortController();
  const request = new Request(withParams("http://localhost/api/logs/download", task));
  expect([(await answerRequest(request, context(left.signal))).status, timesOpen()]).toEqual([200, 1]);
  left.abort();
  await expect.poll(timesOpen).toBe(0);
});
