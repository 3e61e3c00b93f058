import "server-only";
import { z } from "zod";
import { dagModel } from "@/lib/airflow/models";
import { AppError } from "@/lib/errors";
import { idParameter, runInput } from "@/lib/operations/input";
import { controlOf, operation } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import { requireRun } from "../run/find";
import { earlierConf, triggerForm } from "./form";
import { formModel, submissionModel, triggeredModel } from "./models";
import { submitTrigger } from "./submit";

const MAX_LISTED_DAGS = 50;

export const triggerableDags = operation({
  route: "GET /api/trigger/dags",
  summary: "DAGs that can be triggered, by a part of their id",
  needs: "control",
  input: z.object({ has: idParameter.optional() }),
  output: z.object({ dags: z.array(dagModel), more: z.boolean() }),
  async run({ source }, { has }) {
    const dags = await source.dags({ has, current: true, limit: MAX_LISTED_DAGS + 1 });
    return { dags: dags.slice(0, MAX_LISTED_DAGS), more: dags.length > MAX_LISTED_DAGS };
  },
});

export const dagForm = operation({
  route: "GET /api/trigger/form",
  summary: "A DAG's parameters, filled with the conf of a run if one is named",
  needs: "control",
  input: runInput.partial({ run: true }),
  output: formModel,
  async run({ source, settings }, { dag: dagId, run: runId }) {
    const [[dag], params, earlier] = await Promise.all([
      source.dags({ ids: [dagId], current: true, limit: 1 }),
      source.params(dagId),
      runId ? requireRun(source, { dagId, runId }) : null,
    ]);
    if (!dag) throw new AppError("no_such_dag", `Airflow has no DAG ${dagId}, or its file was removed.`, 404);
    const conf = earlier && earlierConf(await source.conf(earlier));
    return {
      dag,
      earlierDate: earlier?.logicalDate ?? null,
      ...triggerForm(params, conf, new Masker(settings.sensitiveNames)),
    };
  },
});

export const trigger = operation({
  route: null,
  summary: "Starts a run, at most once",
  needs: "control",
  input: submissionModel,
  output: triggeredModel,
  run: (context, submission) => submitTrigger(controlOf(context), submission),
});

export const unpause = operation({
  route: null,
  summary: "Unpauses a DAG",
  needs: "control",
  input: submissionModel.pick({ dagId: true }),
  output: z.void(),
  run: (context, { dagId }) => controlOf(context).unpause(dagId),
});
