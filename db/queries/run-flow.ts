import { sql } from "drizzle-orm";
import { flowEdges, flowTasks } from "@/features/run/graph";
import type { RunFlow } from "@/features/run/types";
import type { RunRef } from "@/lib/airflow/xcom";
import { runDefinition } from "../definitions/stored";
import { readDag } from "../read";
import { isRun, noSuchRun, runFacts } from "../runs/facts";
import { taskSummaries } from "../runs/summaries";
import { dagRun } from "../schema/airflow";

export async function runFlow(ref: RunRef): Promise<RunFlow> {
  const [run, { definition, source }] = await Promise.all([
    readDag(ref.dagId, async (db) => {
      const [facts] = await db.select(runFacts(db), sql`from ${dagRun} where ${isRun(ref)}`);
      if (!facts) throw noSuchRun(ref);
      return { ...facts, ...(await taskSummaries(db, ref)) };
    }),
    runDefinition(ref),
  ]);
  return { ...run, tasks: flowTasks(definition, run.tasks), edges: flowEdges(definition), source };
}
