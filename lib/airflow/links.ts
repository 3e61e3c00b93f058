import { type RunRef, type TaskRef, UNMAPPED } from "./xcom";

/** Where Airflow's own interface is. Plain data, so that it can be handed to the browser. */
export interface AirflowSite {
  url: string;
  major: 2 | 3;
}

/** How Airflow 3.4 addresses a task inside a loop or an expansion. */
export interface RegionAddress {
  id: string;
  index: number;
}

export function dagLink({ url, major }: AirflowSite, dagId: string): string {
  return `${url}/dags/${encodeURIComponent(dagId)}${major === 2 ? "/grid" : ""}`;
}

export function runLink(site: AirflowSite, { dagId, runId }: RunRef): string {
  return `${dagLink(site, dagId)}${site.major === 2 ? "?dag_run_id=" : "/runs/"}${encodeURIComponent(runId)}`;
}

export function taskLink(site: AirflowSite, task: TaskRef, region?: RegionAddress | null): string {
  const run = runLink(site, task);
  const taskId = encodeURIComponent(task.taskId);
  const mapped = task.mapIndex !== UNMAPPED;
  if (site.major === 2) return `${run}&task_id=${taskId}${mapped ? `&map_index=${task.mapIndex}` : ""}`;
  const query = region ? `?${new URLSearchParams(regionQuery(region))}` : "";
  return `${run}/tasks/${taskId}${mapped ? `/mapped/${task.mapIndex}` : ""}${query}`;
}

export function regionQuery({ id, index }: RegionAddress): Record<string, string> {
  return { region_id: id, region_index: String(index) };
}

export const codeLink = ({ url }: AirflowSite, dagId: string) =>
  `${url}/dags/${encodeURIComponent(dagId)}/code`;
