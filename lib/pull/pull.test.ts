import { expect, it } from "vitest";
import { xcomsOf } from "@/features/pull/returned";
import type { PullCall } from "../airflow/pull-call";
import { expectRecordedAnswers, type Recording, readRecording } from "./fixtures/recording";
import { resolvePull } from "./pull";
import type { Candidate, PullLookup } from "./types";

function lookupIn({ runs, xcoms }: Recording): PullLookup<Candidate> {
  const rows = xcoms.map((xcom) => {
    const run = runs.find(({ dagId, runId }) => dagId === xcom.dagId && runId === xcom.runId);
    // Postgres sorts NULL above every date.
    return { ...xcom, date: run?.date ?? "", order: `${run?.logicalDate ?? "9999"} ${xcom.timestamp}` };
  });
  return {
    runsWithId: async (runId) => runs.filter((run) => run.runId === runId),
    xcoms: async (query) =>
      rows
        .filter((row) => row.dagId === query.dagId && (query.key ?? row.key) === row.key)
        .filter((row) =>
          "runId" in query.runs ? row.runId === query.runs.runId : row.date <= query.runs.upTo,
        )
        .filter((row) => query.taskIds?.includes(row.taskId) ?? true)
        .filter((row) => query.mapIndexes?.includes(row.mapIndex) ?? true)
        .sort((a, b) => b.order.localeCompare(a.order))
        .slice(0, query.limit),
  };
}

it.each(["2.7.3", "2.11.2", "3.1.8", "3.3.2", "3.4.1"])(
  "agrees with 300 real calls on Airflow %s",
  async (version) => {
    const lookup = lookupIn(readRecording(version));
    await expectRecordedAnswers(version, () => lookup);
  },
);

/** From the source of each release's task SDK. */
const EARLY_RULES: [version: string, args: PullCall, shape: string, count: number][] = [
  ["3.0.0", { taskIds: ["plain"] }, "scalar", 1],
  ["3.0.1", { taskIds: ["plain"] }, "list", 1],
  ["3.0.2", { taskIds: "mapped" }, "scalar", 0],
  ["3.0.3", { taskIds: "mapped" }, "list", 2],
  ["3.0.4", { taskIds: "later", includePriorDates: true }, "scalar", 1],
  ["3.0.5", { taskIds: "later", includePriorDates: true }, "list", 3],
  ["3.2.0", { taskIds: "later", includePriorDates: true }, "list", 3],
];

it.each(EARLY_RULES)("on Airflow %s, %j is a %s of %i", async (version, args, shape, count) => {
  const caller = { dagId: "pull_calls", runId: "shared", taskId: "caller", mapIndex: -1 };
  const result = await resolvePull({ version, caller, args, lookup: lookupIn(readRecording("3.1.8")) });
  expect([result.shape, xcomsOf(result).length]).toEqual([shape, count]);
});
