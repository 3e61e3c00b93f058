import { sql } from "drizzle-orm";
import { type DagForm, earlierConf, triggerForm } from "@/features/trigger/form";
import type { RunRef } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { getConfig } from "@/lib/settings";
import { readSerializedDag } from "../definitions/document";
import { nullable, time } from "../fields";
import { readDag } from "../read";
import { runConf } from "../runs/conf";
import { isRun } from "../runs/facts";
import { dagRun } from "../schema/airflow";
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
