import type { XcomRow } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { quote } from "@/lib/values/display";

/** The call with which another task of the same run reads this XCom. */
export function pullCall({ taskId, key, mapIndex }: Pick<XcomRow, "taskId" | "key" | "mapIndex">): string {
  const index = mapIndex === UNMAPPED ? "" : `, map_indexes=${mapIndex}`;
  return `ti.xcom_pull(task_ids=${quote(taskId)}, key=${quote(key)}${index})`;
}
