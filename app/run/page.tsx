import { NoRun } from "@/components/run/no-run";
import { RunConf } from "@/components/run/run-conf";
import { RunView } from "@/components/run/run-view";
import { maskedRunConf } from "@/db/queries/masked-conf";
import { runFlow } from "@/db/queries/run-flow";
import { parseRunQuery } from "@/features/run/request";
import { attempt } from "@/lib/errors";
import { type PageSearchParams, toSearchParams } from "@/lib/operations/input";
import { airflowSite } from "../airflow-site";
import { controlProblem } from "../control";

export const metadata = { title: "Run" };

export default async function RunPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const params = toSearchParams(await searchParams);
  const loaded = await attempt(() => {
    const run = parseRunQuery(params);
    return Promise.all([runFlow(run), attempt(() => maskedRunConf(run)), airflowSite()]);
  });
  if (!loaded.ok) return <NoRun title="This run cannot be shown" problem={loaded.error} />;
  const [flow, conf, site] = loaded.value;
  return (
    <RunView
      key={`${flow.dagId} ${flow.runId}`}
      initial={flow}
      conf={<RunConf conf={conf} />}
      site={site}
      canTrigger={!controlProblem()}
    />
  );
}
