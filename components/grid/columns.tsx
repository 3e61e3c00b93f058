import {
  columnResizingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  createColumnHelper,
  rowSortingFeature,
  tableFeatures,
} from "@tanstack/react-table";
import type { ListedRow } from "@/features/grid/models";
import { hasType, UNMAPPED } from "@/lib/airflow/xcom";
import { Time } from "../ui/time";
import { RowTags } from "../xcom/row-tags";
import { Size } from "../xcom/size";

export interface GridRow extends ListedRow {
  /** The map indexes just before this one that hold no value. */
  gap?: string;
}

export const features = tableFeatures({
  columnSizingFeature,
  columnResizingFeature,
  columnVisibilityFeature,
  rowSortingFeature,
  // On a phone a row is three lines, and some columns are left to the panel.
  columnMeta: {} as {
    className?: string;
    /** It makes way for an open panel, so that the values stay in view. */
    yields?: true;
  },
});

/** Clicks are handled once, by the table: there are hundreds of these on a page. */
const filtering = (param: string, value: string | number) => (
  <span data-filter={param} title={String(value)}>
    {value}
  </span>
);

function Preview({ row: { match, preview, type } }: { row: GridRow }) {
  if (!match) {
    return (
      <div className="overflow-hidden text-ellipsis">
        {hasType({ type }) ? (
          preview
        ) : (
          <i data-type={type} className="font-sans text-muted">
            {preview}
          </i>
        )}
      </div>
    );
  }
  // What comes before the match gives way from its start, so that the match is in sight at any width.
  return (
    <div className="flex overflow-hidden">
      <span className="flex max-w-[35%] shrink-0 justify-end overflow-hidden">{match.before}</span>
      <mark>{match.match}</mark>
      <span className="overflow-hidden text-ellipsis">{match.after}</span>
    </div>
  );
}

const WIDE_ONLY = "max-md:hidden";
const QUIET = "font-sans text-muted";
const column = createColumnHelper<typeof features, GridRow>();

/** The id is the API's name for the sort. For sizes and times, people look for the largest or the latest. */
export const COLUMNS = column.columns([
  column.accessor("dagId", {
    id: "dag",
    header: "DAG",
    size: 124,
    meta: { className: "of-run" },
    cell: ({ getValue }) => filtering("dag", getValue()),
  }),
  column.accessor("runId", {
    id: "run",
    header: "Run",
    size: 184,
    meta: { className: "of-run max-md:order-last max-md:max-w-[58%]!", yields: true },
    cell: ({ getValue }) => filtering("run", getValue()),
  }),
  column.accessor("taskId", {
    id: "task",
    header: "Task",
    size: 140,
    cell: ({ getValue }) => filtering("task", getValue()),
  }),
  column.accessor((row) => (row.mapIndex === UNMAPPED ? null : row.mapIndex), {
    id: "map",
    header: "Map",
    size: 52,
    meta: { className: "max-md:empty:hidden" },
    cell: ({ row: { original: row } }) => row.mapIndex !== UNMAPPED && filtering("map", row.mapIndex),
  }),
  column.accessor("key", {
    id: "key",
    header: "Key",
    size: 112,
    cell: ({ getValue }) => filtering("key", getValue()),
  }),
  column.accessor("type", {
    id: "type",
    header: "Type",
    size: 88,
    meta: { className: `text-muted ${WIDE_ONLY}`, yields: true },
    cell: ({ row: { original: row } }) => hasType(row) && row.type,
  }),
  column.accessor("preview", {
    id: "value",
    header: "Value",
    size: 184,
    meta: { className: "whitespace-pre! max-md:basis-full!" },
    cell: ({ row: { original: row } }) => (
      <>
        <RowTags row={row} />
        <Preview row={row} />
      </>
    ),
  }),
  column.accessor("bytes", {
    id: "size",
    header: "Size",
    size: 88,
    sortDescFirst: true,
    meta: { className: `text-right tabular-nums ${QUIET} ${WIDE_ONLY}`, yields: true },
    cell: ({ row }) => <Size row={row.original} />,
  }),
  column.accessor("timestamp", {
    id: "pushed",
    header: "Pushed",
    size: 146,
    sortDescFirst: true,
    meta: { className: `${QUIET} max-md:order-last max-md:ml-auto` },
    cell: ({ getValue }) => <Time iso={getValue()} />,
  }),
  column.accessor("logicalDate", {
    id: "logical",
    header: "Logical date",
    size: 146,
    sortDescFirst: true,
    meta: { className: `${QUIET} ${WIDE_ONLY}`, yields: true },
    cell: ({ row: { original: row } }) => row.logicalDate && <Time iso={row.logicalDate} />,
  }),
]);
