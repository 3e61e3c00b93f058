"use client";

import dynamic from "next/dynamic";
import { EditProvider } from "../edit/edit-buttons";
import { Loading } from "../ui/notice";
import { useGridAddress } from "../xcom/use-grid-address";
import { GridFailure } from "./no-rows";
import { Results } from "./results";
import { Toolbar } from "./toolbar";
import { useListing } from "./use-listing";

const RunProgress = dynamic(() => import("../run/run-progress").then((module) => module.RunProgress));

export function Grid({ keepsEarlierTries }: { keepsEarlierTries: boolean }) {
  const { params } = useGridAddress();
  const { listing, error, loading, scan } = useListing(params);
  const [dagId, runId] = ["dag", "run"].map((name) =>
    params.getAll(name).length === 1 ? params.get(name)?.trim() : undefined,
  );
  return (
    <EditProvider>
      <h1 className="sr-only">XComs</h1>
      <Toolbar keepsEarlierTries={keepsEarlierTries} dagId={dagId} />
      {!error && dagId && runId && <RunProgress key={`${dagId} ${runId}`} dagId={dagId} runId={runId} />}
      {error ? (
        <GridFailure error={error} />
      ) : listing ? (
        <Results {...listing} loading={loading} scan={scan} />
      ) : (
        <Loading />
      )}
    </EditProvider>
  );
}
