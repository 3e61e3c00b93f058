import { RunConf } from "@/components/run/run-conf";
import { RunView } from "@/components/run/run-view";
import { Rendered } from "@/components/ui/rendered";
import { ask, askEarly, preload, requestContext } from "@/features/api/server";
import { hasFailure } from "@/features/run/address";
import { runConf, runGraph } from "@/features/run/operations";
import { airflowSite } from "@/features/run/site";
import { attempt } from "@/lib/errors";
import { controlProblem } from "@/lib/operations/operation";
import type { PageSearchParams } from "@/lib/url";
import { pickParams, toSearchParams } from "@/lib/url";

export const metadata = { title: "Run" };

export default async function RunPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const context = requestContext();
  const run = pickParams(await searchParams, ["dag", "run"]);
  const [flow, conf, site] = await Promise.all([
    preload(runGraph, { ...run, brief: 1 }),
    ask(runConf, toSearchParams(run)),
    attempt(() => airflowSite(context)),
  ]);
  if (flow[1].ok && hasFailure(flow[1].value)) askEarly("/api/failure", run);
  return (
    <Rendered answers={[flow]}>
      <RunView
        run={run}
        conf={<RunConf conf={conf} />}
        site={site.ok ? site.value : null}
        canTrigger={!controlProblem(context)}
      />
    </Rendered>
  );
}
