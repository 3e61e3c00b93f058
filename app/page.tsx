import { Grid } from "@/components/grid/grid";
import { Rendered } from "@/components/ui/rendered";
import { askEarly, preload, requestContext } from "@/features/api/server";
import { listParams, pendingGroups } from "@/features/grid/address";
import { listXcoms } from "@/features/grid/operations";
import type { PageSearchParams } from "@/lib/url";

export default async function GridPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const answer = await preload(listXcoms, listParams(await searchParams));
  const [, page] = answer;
  for (const group of page.ok ? pendingGroups(page.value.rows).slice(0, 2) : [])
    askEarly("/api/xcoms/rows", { xcom: group.map(({ id }) => id) });
  const about = page.ok ? await requestContext().source.about() : undefined;
  return (
    <Rendered answers={[answer]}>
      <Grid keepsEarlierTries={!!about && about.earlierTries !== "none"} />
    </Rendered>
  );
}
