import { placeOfColumn } from "@/lib/columns";
import type { Condition } from "@/lib/conditions/parse";
import type { Context } from "@/lib/operations/operation";
import type { Due } from "@/lib/source";
import { driftOf } from "./drift/findings";
import { columnOf, fieldsOf, usualColumns } from "./fields";
import type { DagOverview } from "./models";
import type { RunWindow } from "./read";
import { rowsMeeting, slipAmong } from "./rows";
import { cursorAfter } from "./table";
import { tracksOf } from "./tracks";

export interface OverviewRequest {
  dag: string;
  column: string[];
  add?: string;
  where: Condition[];
  cursor?: Due;
}

/** All that a DAG's page shows of the runs that have been read. */
export async function overviewOf(
  context: Context,
  request: OverviewRequest,
  window: RunWindow,
  hasOlder: boolean,
): Promise<DagOverview> {
  const { runs, progress, isFull } = window;
  const tracks = tracksOf(runs);
  const drift = await driftOf(context, window, tracks);
  const names = [
    ...(request.column.length > 0 ? request.column : usualColumns(tracks, drift.findings)),
    ...(request.add ? [request.add] : []),
  ];
  const columns = [...new Set(names)].map((name) => columnOf(placeOfColumn(name)));
  const rows = rowsMeeting(request.where, runs, columns);
  const last = progress === 1 && (hasOlder || isFull) && runs.at(-1);
  const slip = rows.length === 0 ? slipAmong(request.where, runs) : undefined;
  return {
    ...drift,
    progress,
    fields: fieldsOf(tracks),
    columns,
    rows,
    slip,
    next: last ? cursorAfter(last.run) : null,
  };
}
