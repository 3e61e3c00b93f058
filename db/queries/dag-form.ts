import { getConfig } from "@/lib/config";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { readSerializedDag } from "@/lib/serialized-dag";
import { type DagForm, earlierConf, triggerForm } from "@/lib/trigger/form";
import { runConf } from "./run-conf";
import { serializedDag } from "./serialized-dag";
import { triggerableDags } from "./triggerable-dags";

/** A DAG's trigger form, filled with the conf of a run if one is named. */
export async function dagForm(dagId: string, runId?: string): Promise<DagForm> {
  const [[dag], stored, conf] = await Promise.all([
    triggerableDags({ ids: [dagId] }),
    serializedDag(dagId),
    runId ? runConf({ dagId, runId }).then(earlierConf) : null,
  ]);
  if (!dag) throw new AppError("no_such_dag", `Airflow has no DAG ${dagId}, or its file was removed.`, 404);
  const masker = new Masker(getConfig().sensitiveNames);
  return { dag, ...triggerForm(stored ? readSerializedDag(stored) : null, conf, masker) };
}
