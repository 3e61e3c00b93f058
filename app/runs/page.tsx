import { AirflowLinks } from "@/components/run/airflow-links";
import { DagColumn } from "@/components/run/list/dag-column";
import { RunFilters } from "@/components/run/list/run-filters";
import { RunTable } from "@/components/run/list/run-table";
import { TriggerButton } from "@/components/trigger/trigger-button";
import { Notice } from "@/components/ui/notice";
import { Rendered } from "@/components/ui/rendered";
import { ask, preload, requestContext } from "@/features/api/server";
import { RUN_LIST_PARAMS } from "@/features/run/address";
import { listDags, listRuns } from "@/features/run/operations";
import { airflowSite } from "@/features/run/site";
import { dagLink } from "@/lib/airflow/links";
import { controlProblem } from "@/lib/operations/operation";
import type { PageSearchParams } from "@/lib/url";
import { pickParams, toSearchParams } from "@/lib/url";

export const metadata = { title: "DAGs" };

export default async function RunsPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const [context, address] = [requestContext(), await searchParams];
  const params = toSearchParams(address);
  const [dags, runs] = await Promise.all([
    ask(listDags, params),
    preload(listRuns, pickParams(address, RUN_LIST_PARAMS)),
  ]);
  const dagId = params.get("dag")?.trim() || undefined;
  const site = dags.ok ? await airflowSite(context) : null;
  return (
    <>
      <h1 className="sr-only">DAGs and their runs</h1>
      <RunFilters params={params}>
        {site && dagId && <AirflowLinks links={{ DAG: dagLink(site, dagId) }} />}
        {!controlProblem(context) && <TriggerButton dagId={dagId} />}
      </RunFilters>
      {dags.ok ? (
        <div className="flex min-h-0 flex-1 max-md:flex-col">
          <DagColumn dags={dags.value} params={params} />
          <Rendered answers={[runs]}>
            <RunTable address={address} site={site} />
          </Rendered>
        </div>
      ) : (
        <Notice tone="error" className="m-3">
          {dags.error.message}
        </Notice>
      )}
    </>
  );
}
