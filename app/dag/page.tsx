import Link from "next/link";
import { redirect } from "next/navigation";
import { DagPage } from "@/components/fields/dag-page";
import { AirflowLinks } from "@/components/run/airflow-links";
import { TriggerButton } from "@/components/trigger/trigger-button";
import { buttonClass } from "@/components/ui/button";
import { Rendered } from "@/components/ui/rendered";
import { preload, requestContext } from "@/features/api/server";
import { OVERVIEW_PARAMS } from "@/features/fields/address";
import { dagOverview } from "@/features/fields/operations";
import { airflowSite } from "@/features/run/site";
import { dagLink } from "@/lib/airflow/links";
import { attempt } from "@/lib/errors";
import { controlProblem } from "@/lib/operations/operation";
import type { PageSearchParams } from "@/lib/url";
import { pickParams, toSearchParams, withParams } from "@/lib/url";

type Props = { searchParams: Promise<PageSearchParams> };

export async function generateMetadata({ searchParams }: Props) {
  return { title: toSearchParams(await searchParams).get("dag") ?? "DAG" };
}

export default async function Page({ searchParams }: Props) {
  const [context, query] = [requestContext(), pickParams(await searchParams, OVERVIEW_PARAMS)];
  const dagId = query.dag?.[0]?.trim() ?? redirect("/runs");
  const [overview, site] = await Promise.all([
    preload(dagOverview, query),
    attempt(() => airflowSite(context)),
  ]);
  const places = { "All runs": "/runs", XComs: "/", Compare: "/compare" };
  return (
    <div className="mx-auto flex w-full max-w-7xl flex-col gap-3 p-3 sm:px-6 sm:py-4">
      <div className="flex flex-wrap items-center gap-1">
        <h1 className="mr-auto font-mono text-base font-semibold wrap-anywhere">{dagId}</h1>
        {Object.entries(places).map(([name, path]) => (
          <Link key={name} prefetch={false} href={withParams(path, { dag: dagId })} className={buttonClass()}>
            {name}
          </Link>
        ))}
        {site.ok && site.value && <AirflowLinks links={{ DAG: dagLink(site.value, dagId) }} />}
        {!controlProblem(context) && <TriggerButton dagId={dagId} />}
      </div>
      <Rendered answers={[overview]}>
        <DagPage key={dagId} dagId={dagId} />
      </Rendered>
    </div>
  );
}
