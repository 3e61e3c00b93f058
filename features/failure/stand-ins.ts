/** What Airflow hands a function besides its arguments, as Python that needs no Airflow. */
import type { Run, TaskState } from "@/lib/airflow/models";
import type { PullCall } from "@/lib/airflow/pull-call";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import type { TaskTries } from "@/lib/source";
import { quote } from "@/lib/values/display";
import type { Value } from "@/lib/values/tree";
import { sequence } from "@/lib/values/tree";

export const pullName = (
  { taskIds, key = RETURN_KEY, dagId, mapIndexes }: PullCall,
  ownDagId: string,
): Value =>
  sequence(
    "tuple",
    [taskIds, key, dagId === ownDagId ? null : dagId, mapIndexes].map((part) =>
      Array.isArray(part) ? sequence("tuple", part) : (part ?? null),
    ),
  );

export const standInClass = ({
  dagId,
  runId,
  taskId,
  mapIndex,
  tryNumber,
}: RunRef & TaskState) => `class StandIn:
    """Answers the task's known pulls from PULLS, and keeps what it pushes."""

    dag_id = ${quote(dagId)}
    run_id = ${quote(runId)}
    task_id = ${quote(taskId)}
    map_index = ${mapIndex}
    try_number = ${tryNumber}

    def __init__(self):
        self.pushed = {}

    def xcom_pull(self, task_ids=None, dag_id=None, key="return_value", include_prior_dates=False, **more):
        def frozen(ids):
            return ids if ids is None or isinstance(ids, (str, int)) else tuple(ids)

        ids = frozen(task_ids)
        call = (ids, key, None if dag_id == self.dag_id else dag_id, frozen(more.get("map_indexes")))
        if call in PULLS:
            answer, default = PULLS[call], more.get("default")
            if isinstance(answer, list):
                return [default if item is ... else item for item in answer]
            return default if answer is ... else answer
        if isinstance(ids, tuple):
            return [self.xcom_pull(one, dag_id, key, **more) for one in ids]
        raise NotImplementedError(f"This pull was not known. Add {call} to PULLS.")

    def xcom_push(self, key, value, **_):
        self.pushed[key] = value


ti = StandIn()`;

/** The expression for each name of Airflow's context that the stored facts give. */
export function contextExpressions(run: Run, tries: TaskTries): Record<string, string> {
  const time = (iso: string | null) =>
    iso ? `datetime.datetime.fromisoformat(${quote(iso.replace("Z", "+00:00"))})` : "None";
  const [date, day] = [time(run.logicalDate), run.logicalDate?.slice(0, 10) ?? ""];
  const dated = {
    logical_date: date,
    execution_date: date,
    ds: quote(day),
    ds_nodash: quote(day.replaceAll("-", "")),
    ts: `${date}.isoformat()`,
  };
  const ofRun = [
    `dag_id=${quote(run.dagId)}`,
    `run_id=${quote(run.runId)}`,
    "conf=conf",
    `logical_date=${date}`,
    `run_after=${time(run.runAfter)}`,
  ];
  return {
    ti: "ti",
    task_instance: "ti",
    params: "params",
    dag_run: `types.SimpleNamespace(\n        ${ofRun.join(",\n        ")},\n    )`,
    run_id: quote(run.runId),
    ...(run.logicalDate && dated),
    ...(tries.intervalStart && {
      data_interval_start: time(tries.intervalStart),
      data_interval_end: time(tries.intervalEnd),
    }),
  };
}
