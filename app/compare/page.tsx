import { ComparePage } from "@/components/history/compare-page";
import { Rendered } from "@/components/ui/rendered";
import { preload } from "@/features/api/server";
import { COMPARE_PARAMS } from "@/features/history/address";
import { compareRuns } from "@/features/history/operations";
import type { PageSearchParams } from "@/lib/url";
import { pickParams } from "@/lib/url";

export const metadata = { title: "Compare runs" };

export default async function Page({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const query = pickParams(await searchParams, COMPARE_PARAMS);
  const answers = query.dag ? [await preload(compareRuns, query)] : [];
  return (
    <Rendered answers={answers}>
      <ComparePage />
    </Rendered>
  );
}
