import { readParams } from "@/db/definitions/document";
import { parseConf } from "@/features/trigger/conf";
import { fieldProblem } from "@/features/trigger/fields";
import { triggerForm } from "@/features/trigger/form";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { parseJson } from "@/lib/values/json";
import { mapping, type Value } from "@/lib/values/tree";
import { at } from "../dags/python";
import type { DagDefinition } from "./definition";

/** The DAG's defaults with the conf laid over them. As in Airflow, a member that is no parameter is let through. */
export function resolveParams(dag: DagDefinition, conf: string): Value {
  const form = triggerForm(readParams(at(parseJson(dag.document), "dag")), null, new Masker([]));
  const params = new Map([...parseConf(form.conf), ...parseConf(conf)]);
  for (const field of form.fields) {
    const problem = fieldProblem(field, params.get(field.name));
    if (problem) throw new AppError("bad_conf", `Invalid input for param ${field.name}: ${problem}`);
  }
  return mapping([...params.keys()], [...params.values()]);
}
