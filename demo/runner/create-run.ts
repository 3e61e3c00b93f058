import { randomUUID } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { dagRun, logTemplate, serializedDag, taskInstance } from "@/db/schema/airflow";
import { confText, parseConf } from "@/features/trigger/conf";
import type { TriggerRequest } from "@/lib/airflow/control";
import { type RunRef, UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import type { Value } from "@/lib/values/tree";
import { type DagDefinition, findDag, type TaskDefinition } from "./definition";
import { resolveParams } from "./params";
import type { Stage } from "./stage";

/** Airflow allows 250, but `run_id=` and the id must fit in a file name. */
const RUN_ID = /^[A-Za-z0-9_.~:+-]{1,248}$/;
const RESERVED_PREFIX = /^(scheduled|backfill|asset_triggered)__/;
/** The SQLSTATE class. */
const DATA_EXCEPTION = "22";

export interface Run extends RunRef {
  /** `dag_run.id` */
  pk: number;
  dag: DagDefinition;
  dagVersionId: string | null;
  /** The logical date, or `run_after` without one. */
  date: string;
  params: Value;
}

/** As Python's `isoformat` spells it. */
const runIdAt = (time: string) =>
  `manual__${time
    .replace(".000Z", "Z")
    .replace(/(\.\d{3})Z/, "$1000Z")
    .replace("Z", "+00:00")}`;

function checkRunId(runId: string): void {
  if (!RUN_ID.test(runId)) {
    throw new AppError("bad_run_id", "A run id is up to 248 letters, digits and the signs _ . ~ : + -");
  }
  const reservedFor = RESERVED_PREFIX.exec(runId)?.[1];
  if (reservedFor) {
    throw new AppError(
      "bad_run_id",
      `A manual run cannot use this id: it is reserved for ${reservedFor} runs.`,
    );
  }
}

/** jsonb takes less than JSON does: no NUL, half surrogate pair or endless exponent. */
function refuseUnstorable(error: { cause?: { code?: string; message: string } }): never {
  if (!error.cause?.code?.startsWith(DATA_EXCEPTION)) throw error;
  throw new AppError("bad_conf", `Postgres cannot store this run: ${error.cause.message}. Check its conf.`);
}

export function newTaskInstance(run: Run, task: TaskDefinition, mapIndex = UNMAPPED) {
  const { dagId, runId, dagVersionId } = run;
  const tries = { tryNumber: 0, maxTries: task.retries ?? 0 };
  return {
    id: randomUUID(),
    dagId,
    runId,
    taskId: task.task_id,
    mapIndex,
    operator: task.task_type,
    dagVersionId,
    ...tries,
  };
}

/** Adds a queued run and its task instances, or refuses as Airflow would. Call it in a transaction. */
export async function createRun({ db, clock }: Stage, request: TriggerRequest): Promise<Run> {
  const { dagId, logicalDate } = request;
  const dag = findDag(dagId);
  const now = clock.now();
  const runId = request.runId ?? runIdAt(logicalDate ?? now);
  checkRunId(runId);
  const params = resolveParams(dag, request.conf);
  const conf = confText(parseConf(request.conf));

  const [row] = await db
    .insert(dagRun)
    .values({
      ...{ dagId, runId, logicalDate, conf, runAfter: now, queuedAt: now },
      ...{ state: "queued", runType: "manual", triggeredBy: "REST_API" },
      logTemplateId: sql`(select max(${logTemplate.id}) from ${logTemplate})`,
      createdDagVersionId: sql`(select ${serializedDag.dagVersionId} from ${serializedDag} where ${eq(serializedDag.dagId, dagId)})`,
    })
    .onConflictDoNothing()
    .returning({ pk: dagRun.id, dagVersionId: dagRun.createdDagVersionId })
    .catch(refuseUnstorable);
  if (!row) throw new AppError("run_exists", `${dagId} already has a run with this id or logical date.`, 409);

  const run = { ...row, dagId, runId, dag, params, date: logicalDate ?? now };
  await db.insert(taskInstance).values(dag.tasks.map((task) => newTaskInstance(run, task)));
  return run;
}
