import { EditProvider } from "@/components/edit/edit-buttons";
import { Grid } from "@/components/grid/grid";
import { RunProgress } from "@/components/run/run-progress";
import { TriggerButton } from "@/components/trigger/trigger-button";
import { lastKnownLayout } from "@/db/read";
import { listXcoms } from "@/features/grid/list";
import { gridQuery, parseGridRequest } from "@/features/grid/request";
import { attempt } from "@/lib/errors";
import { type PageSearchParams, toSearchParams } from "@/lib/operations/input";
import { getConfig } from "@/lib/settings";
import { change } from "./actions/edit";

export default async function GridPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const given = [...toSearchParams(await searchParams)];
  const params = new URLSearchParams(
    given.filter(([name, value]) => Object.hasOwn(gridQuery.shape, name) && value.trim()),
  );
  const listing = await attempt(async () => {
    const request = parseGridRequest(params);
    return { page: await listXcoms(request), query: params.toString(), limit: request.limit };
  });
  const [dagId, runId] = ["dag", "run"].map((name) =>
    params.getAll(name).length === 1 ? params.get(name)?.trim() : undefined,
  );
  return (
    <EditProvider action={getConfig().readOnly ? null : change}>
      <Grid
        listing={listing}
        keepsEarlierTries={(await lastKnownLayout())?.name === "3.4"}
        actions={!getConfig().readOnly && <TriggerButton dagId={dagId} />}
      >
        {listing.ok && dagId && runId && <RunProgress run={{ dagId, runId }} />}
      </Grid>
    </EditProvider>
  );
}
