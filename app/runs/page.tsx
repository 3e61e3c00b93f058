import { AirflowLinks } from "@/components/run/airflow-links";
import { DagColumn } from "@/components/run/list/dag-column";
import { RunFilters } from "@/components/run/list/run-filters";
import { RunTable } from "@/components/run/list/run-table";
import { TriggerButton } from "@/components/trigger/trigger-button";
import { Notice } from "@/components/ui/notice";
import { listDags } from "@/db/dags";
import { listRuns } from "@/db/runs/list";
import { dagListQuery, runListQuery } from "@/features/run/request";
import { dagLink } from "@/lib/airflow/links";
import { attempt } from "@/lib/errors";
import { type PageSearchParams, parseQuery, toSearchParams } from "@/lib/operations/input";
import { airflowSite } from "../airflow-site";
import { controlProblem } from "../control";

export const metadata = { title: "Runs" };

export default async function RunsPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const params = toSearchParams(await searchParams);
  const loaded = await attempt(() => {
    const [dags, runs] = [parseQuery(dagListQuery, params), parseQuery(runListQuery, params)];
    return Promise.all([listDags(dags), listRuns(runs), airflowSite()]);
  });
  const dagId = params.get("dag")?.trim() || undefined;
  const site = loaded.ok && loaded.value[2];
  return (
    <>
      <h1 className="sr-only">Runs</h1>
      <RunFilters params={params}>
        {site && dagId && <AirflowLinks links={{ DAG: dagLink(site, dagId) }} />}
        {!controlProblem() && <TriggerButton dagId={dagId} />}
      </RunFilters>
      {loaded.ok ? (
        <div className="flex min-h-0 flex-1 max-md:flex-col">
          <DagColumn dags={loaded.value[0]} params={params} />
          <RunTable runs={loaded.value[1]} site={loaded.value[2]} params={params} />
        </div>
      ) : (
        <Notice tone="error" className="m-3">
          {loaded.error.message}
        </Notice>
      )}
    </>
  );
}
