import { sql } from "drizzle-orm";
import { getConfig } from "@/lib/config";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { readSerializedDag } from "@/lib/serialized-dag";
import { type DagForm, earlierConf, triggerForm } from "@/lib/trigger/form";
import type { RunRef } from "@/lib/xcom";
import { nullable, time } from "../fields";
import { readDag } from "../read";
import { isRun } from "../runs/facts";
import { dagRun } from "../schema/airflow";
import { runConf } from "./run-conf";
import { serializedDag } from "./serialized-dag";
import { triggerableDags } from "./triggerable-dags";

async function logicalDateOf(run: RunRef): Promise<string | null> {
  const [found] = await readDag(run.dagId, (db) =>
    db.select({ date: nullable(time(db.layout.run.logicalDate)) }, sql`from ${dagRun} where ${isRun(run)}`),
  );
  return found?.date ?? null;
}

/** A DAG's trigger form, filled with the conf of a run if one is named. */
export async function dagForm(dagId: string, runId?: string): Promise<DagForm> {
  const [[dag], stored, conf, earlierDate] = await Promise.all([
    triggerableDags({ ids: [dagId] }),
    serializedDag(dagId),
    runId ? runConf({ dagId, runId }).then(earlierConf) : null,
    runId ? logicalDateOf({ dagId, runId }) : null,
  ]);
  if (!dag) throw new AppError("no_such_dag", `Airflow has no DAG ${dagId}, or its file was removed.`, 404);
  const masker = new Masker(getConfig().sensitiveNames);
  return { dag, earlierDate, ...triggerForm(stored ? readSerializedDag(stored) : null, conf, masker) };
}
