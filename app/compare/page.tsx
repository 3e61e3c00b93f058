import { ComparePage } from "@/components/history/compare-page";
import { Rendered } from "@/components/ui/rendered";
import type { Preloaded } from "@/features/api/server";
import { preload, requestContext } from "@/features/api/server";
import { usualDifferences } from "@/features/fields/operations";
import { COMPARE_PARAMS } from "@/features/history/address";
import { compareRuns } from "@/features/history/operations";
import type { PageSearchParams } from "@/lib/url";
import { pickParams } from "@/lib/url";

export const metadata = { title: "Compare runs" };

export default async function Page({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const query = pickParams(await searchParams, COMPARE_PARAMS);
  const comparison = query.dag && (await preload(compareRuns, query));
  const answers: Preloaded[] = comparison ? [comparison] : [];
  const { dagId, run, base } = comparison?.[1].ok ? comparison[1].value : {};
  // Where it takes many calls, the browser asks for it once the differences show.
  if (run && base && requestContext().source.fast.valuesOfRuns)
    answers.push(await preload(usualDifferences, { dag: dagId, run: run.runId, base: base.runId }));
  return (
    <Rendered answers={answers}>
      <ComparePage />
    </Rendered>
  );
}
