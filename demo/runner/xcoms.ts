import { and, desc, eq, inArray, lte, sql } from "drizzle-orm";
import { dagRun, xcom } from "@/db/schema/airflow";
import { isJson } from "@/features/trigger/conf";
import type { PullCall } from "@/lib/airflow/pull-call";
import type { TaskRef } from "@/lib/airflow/xcom";
import { resolvePull } from "@/lib/pull/pull";
import type { Candidate, Pulled, PullLookup } from "@/lib/pull/types";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import type { Value } from "@/lib/values/tree";
import { list, PythonError } from "../dags/python";
import type { Run } from "./create-run";
import { AIRFLOW_VERSION } from "./definition";
import type { Stage } from "./stage";

type Stored = Candidate & { value: string | null };

const runDate = sql<string>`coalesce(${dagRun.logicalDate}, ${dagRun.runAfter})`;

function lookupIn({ db }: Stage): PullLookup<Stored> {
  const { dagId, runId, taskId, mapIndex, key } = xcom;
  // As text, because the driver would round large integers.
  const value = sql<string | null>`${xcom.value}::text`;
  return {
    runsWithId: (id) =>
      db
        .select({ dagId: dagRun.dagId, runId: dagRun.runId, date: runDate })
        .from(dagRun)
        .where(eq(dagRun.runId, id)),
    xcoms(query) {
      const rows = db
        .select({ dagId, runId, taskId, mapIndex, key, value, isNone: sql<boolean>`${value} = 'null'` })
        .from(xcom)
        .innerJoin(dagRun, eq(dagRun.id, xcom.dagRunId))
        .where(
          and(
            eq(dagId, query.dagId),
            "runId" in query.runs ? eq(runId, query.runs.runId) : lte(runDate, query.runs.upTo),
            query.taskIds && inArray(taskId, query.taskIds),
            query.mapIndexes && inArray(mapIndex, query.mapIndexes),
            query.key === undefined ? undefined : eq(key, query.key),
          ),
        )
        .orderBy(desc(dagRun.logicalDate), desc(xcom.timestamp));
      return query.limit ? rows.limit(query.limit) : rows;
    },
  };
}

export async function pullXcom(stage: Stage, caller: TaskRef, args: PullCall, fallback: Value = null) {
  const result = await resolvePull({ version: AIRFLOW_VERSION, caller, args, lookup: lookupIn(stage) });
  if (result.shape === "error") throw new PythonError("ValueError", result.message);
  const open = (item: Pulled<Stored>): Value => {
    if (item.from === "xcom") return parseJson(item.xcom.value ?? "null");
    return item.from === "default" ? fallback : null;
  };
  return result.shape === "scalar" ? open(result.item) : list(result.items.map(open));
}

export async function pushXcom({ db, clock }: Stage, run: Run, task: TaskRef, key: string, value: Value) {
  if (!isJson(value)) throw new PythonError("ValueError", "Out of range float values are not JSON compliant");
  await db
    .insert(xcom)
    .values({ ...task, dagRunId: run.pk, key, value: jsonText(value), timestamp: clock.now() });
}
