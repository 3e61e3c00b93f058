import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { type RunRef, UNMAPPED } from "../xcom";
import { resolvePull } from "./pull";
import type { Candidate, PullArguments, Pulled, PullLookup } from "./types";

/** Written by `npm run fixtures`, from the DAG in `e2e/airflow/dags/pull_calls.py`. */
interface Recording {
  runs: (RunRef & { date: string; logicalDate: string | null })[];
  xcoms: (Candidate & { timestamp: string })[];
  calls: { runId: string; args: PullArguments; value?: unknown; lazy?: boolean; error?: string }[];
}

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

function pulledValue(item: Pulled<Candidate>): string | null {
  if (item.from !== "xcom") return item.from === "default" ? "default" : null;
  const { dagId, runId, taskId, mapIndex, key, isNone } = item.xcom;
  return isNone ? null : [dagId, runId, taskId, mapIndex, key].join(" ");
}

describe.each(["2.7.3", "2.11.2", "3.1.8", "3.3.2", "3.4.1"])("xcom_pull on Airflow %s", (version) => {
  const file = new URL(`fixtures/airflow-${version}.json`, import.meta.url);
  const recording: Recording = JSON.parse(readFileSync(file, "utf8"));

  it("agrees with each of 300 real calls", async () => {
    expect(recording.calls).toHaveLength(300);
    for (const { runId, args, value, lazy, error } of recording.calls) {
      const caller = { dagId: "pull_calls", runId, taskId: "caller", mapIndex: UNMAPPED };
      const result = await resolvePull({ version, caller, args, lookup: lookupIn(recording) });
      const check = (actual: unknown) => expect.soft(actual, `${runId} ${JSON.stringify(args)}`);

      check(result.shape).toBe(error ? "error" : Array.isArray(value) ? "list" : "scalar");
      if (result.shape === "scalar") check(pulledValue(result.item)).toBe(value);
      if (result.shape === "list" && Array.isArray(value)) {
        const arranged = (values: unknown[]) => (result.ordered ? values : values.toSorted());
        check(arranged(result.items.map(pulledValue))).toEqual(arranged(value));
        check(result.lazy).toBe(lazy);
      }
    }
  });
});
