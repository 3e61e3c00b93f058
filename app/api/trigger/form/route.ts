import { z } from "zod";
import { requireControl } from "@/app/control";
import { runConf } from "@/db/queries/run-conf";
import { serializedDag } from "@/db/queries/serialized-dag";
import { triggerableDags } from "@/db/queries/triggerable-dags";
import { getConfig } from "@/lib/config";
import { AppError } from "@/lib/errors";
import { parseQuery } from "@/lib/query";
import { readSerializedDag } from "@/lib/serialized-dag";
import { type DagForm, earlierConf, triggerForm } from "@/lib/trigger/form";
import { Secrets } from "@/lib/values/secrets";
import { route } from "../../route-helpers";

const parameters = z.object({ dag: z.string().trim(), run: z.string().trim().optional() });

export const GET = route(async ({ query }): Promise<DagForm> => {
  requireControl();
  const { dag: dagId, run: runId } = parseQuery(parameters, query);
  const [[dag], stored, conf] = await Promise.all([
    triggerableDags({ ids: [dagId] }),
    serializedDag(dagId),
    runId ? runConf({ dagId, runId }).then(earlierConf) : null,
  ]);
  if (!dag) throw new AppError("no_such_dag", `Airflow has no DAG ${dagId}, or its file was removed.`, 404);
  const secrets = new Secrets(getConfig().sensitiveNames);
  return { dag, ...triggerForm(stored ? readSerializedDag(stored) : null, conf, secrets) };
});
