import { Grid } from "@/components/grid/grid";
import { Rendered } from "@/components/ui/rendered";
import { preload, requestContext } from "@/features/api/server";
import { listParams } from "@/features/grid/address";
import { listXcoms } from "@/features/grid/operations";
import type { PageSearchParams } from "@/lib/url";

export default async function GridPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const answers = [await preload(listXcoms, listParams(await searchParams))];
  const about = answers[0]?.[1].ok ? await requestContext().source.about() : undefined;
  return (
    <Rendered answers={answers}>
      <Grid keepsEarlierTries={!!about && about.earlierTries !== "none"} />
    </Rendered>
  );
}
