import { route } from "@/app/api/route-helpers";
import { readDag } from "@/db/read";
import { attemptRegion } from "@/db/runs/tries";
import { parseLogQuery, taskLinksQuery } from "@/features/logs/query";
import { dagLink, runLink, taskLink } from "@/lib/airflow/links";
import { airflowSite } from "../../../airflow-site";

/** A task's pages in Airflow's own interface. None when its address is not known. */
export const GET = route(taskLinksQuery, async ({ query }) => {
  const { task, attemptId } = parseLogQuery(query);
  const site = await airflowSite();
  if (!site) return {};
  const region = attemptId ? await readDag(task.dagId, (db) => attemptRegion(db, task, attemptId)) : null;
  return { DAG: dagLink(site, task.dagId), Run: runLink(site, task), Task: taskLink(site, task, region) };
});
