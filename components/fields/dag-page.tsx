"use client";

import { OVERVIEW_PARAMS } from "@/features/fields/address";
import type { DagOverview } from "@/features/fields/models";
import { plural } from "@/lib/text/format";
import { apiUrl, pickParams } from "@/lib/url";
import { Button } from "../ui/button";
import { fetchLines } from "../ui/json-lines";
import { Empty, Loading, Notice } from "../ui/notice";
import { useAddress } from "../ui/use-address";
import { useApi, useSteps } from "../ui/use-api";
import { useKept } from "../ui/use-kept";
import { useHidesXcoms, XCOMS_HIDDEN } from "../xcom/scope";
import { SlipNotice } from "../xcom/slip-notice";
import { FieldChart } from "./field-chart";
import { FieldTable } from "./field-table";
import { FindingList } from "./findings";
import { TableToolbar } from "./table-toolbar";

/** What could be read at once, and then more and more of the runs. */
function useOverview(address: URLSearchParams) {
  const asked = pickParams(address, OVERVIEW_PARAMS);
  const first = useApi("/api/dag", asked);
  const [more] = useSteps<DagOverview>(
    first.data && first.data.progress < 1 ? ["more runs", asked, first.dataUpdatedAt] : null,
    (signal) =>
      fetchLines<DagOverview>(apiUrl("/api/dag/steps", asked), signal, ({ progress }) => progress === 1),
  );
  const latest = more.data && more.data.runs >= (first.data?.runs ?? 0) ? more.data : first.data;
  return { overview: useKept(latest), error: first.error ?? more.error, isLoading: first.isLoading };
}

export function DagPage({ dagId }: { dagId: string }) {
  const [url, setUrl] = useAddress([...OVERVIEW_PARAMS, "chart"]);
  const { overview, error, isLoading } = useOverview(url);
  const hidesXcoms = useHidesXcoms(dagId);
  const failure = error && (
    <Notice tone="error">
      {error.message}{" "}
      {error.parameter && error.parameter !== "dag" && (
        <button type="button" className="link" onClick={() => setUrl({ [error.parameter ?? ""]: null })}>
          Leave out {error.parameter}
        </button>
      )}
    </Notice>
  );
  if (!overview) return failure || <Loading />;
  if (overview.runs === 0)
    return <Empty title="This DAG has not run yet">Once it has, its figures are followed here.</Empty>;

  const { summary, findings, progress, columns, rows, leftOut, slip, next } = overview;
  const [where, names] = [url.getAll("where"), columns.map(({ column }) => column)];
  const setColumns = (column: string[]) => setUrl({ column, add: null }, "push");
  const setWhere = (where: string[]) => setUrl({ where }, "push");
  const chart = (column: string) =>
    setUrl({ chart: column, ...(!names.includes(column) && { column: [...names, column], add: null }) });
  return (
    <div
      aria-busy={isLoading}
      className="flex flex-col gap-3 transition-opacity aria-busy:opacity-50 aria-busy:delay-150"
    >
      {failure}
      <section aria-label="What changed" className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center gap-3">
          <h2 aria-live="polite" className="text-sm font-medium">
            {hidesXcoms
              ? XCOMS_HIDDEN
              : progress < 1
                ? `Reading the runs, newest first: ${overview.runs} so far.`
                : summary}
          </h2>
          {progress < 1 && (
            <progress aria-label="Runs read" value={progress} className="h-1.5 w-32 accent-accent" />
          )}
        </div>
        <FindingList dagId={dagId} findings={findings} onChart={chart} />
      </section>
      <FieldChart overview={overview} named={url.get("chart")} />
      <TableToolbar
        dagId={dagId}
        overview={overview}
        where={where}
        onWhere={setWhere}
        onColumns={setColumns}
      />
      {rows.length > 0 ? (
        <FieldTable
          overview={overview}
          onChart={chart}
          onRemove={(gone) => setColumns(names.filter((name) => name !== gone))}
        />
      ) : (
        <Empty title={`None of ${plural(overview.runs, "run")} meets the conditions`}>
          <SlipNotice slip={slip} where={where} onMend={setWhere} />
        </Empty>
      )}
      {(next || url.has("cursor")) && (
        <nav aria-label="Pages of runs" className="flex gap-1.5">
          {url.has("cursor") && <Button onClick={() => setUrl({ cursor: null }, "push")}>Newest runs</Button>}
          {next && <Button onClick={() => setUrl({ cursor: next }, "push")}>Older runs</Button>}
        </nav>
      )}
      {leftOut.length > 0 && <Notice>{leftOut.join(" ")}</Notice>}
    </div>
  );
}
