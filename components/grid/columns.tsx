import type { ReactNode } from "react";
import type { ListedRow } from "@/features/grid/page";
import type { SortColumn } from "@/lib/airflow/filter";
import { UNMAPPED, type XcomRow } from "@/lib/airflow/xcom";
import { formatBytes, LARGE_VALUE_BYTES } from "@/lib/text/format";
import { Time } from "../ui/time";

export interface GridRow extends ListedRow {
  /** The map indexes just before this one that hold no value. */
  gap?: string;
}

interface Column {
  id: SortColumn;
  title: string;
  width: number;
  /** Classes of the cell. On a narrow screen a row is two lines, and some columns are left to the panel. */
  className?: string;
  cell(row: GridRow): ReactNode;
}

/** Clicks are handled once, by the table: there are hundreds of these on a page. */
const filtering = (param: string, value: string | number) => (
  <span data-filter={param} title={String(value)}>
    {value}
  </span>
);

export function Size({ row: { bytes, bytesEstimated } }: { row: XcomRow }) {
  const large = bytes > LARGE_VALUE_BYTES;
  const title = bytesEstimated
    ? "The size as stored, which may be compressed"
    : large
      ? "Large: above the 48 KB guideline"
      : undefined;
  return (
    <span title={title} className={large ? "text-warn" : undefined}>
      {large && (
        <span role="img" aria-label="large">
          ▲{" "}
        </span>
      )}
      {(bytesEstimated ? "≈" : "") + formatBytes(bytes)}
    </span>
  );
}

export function RowTags({ row }: { row: GridRow }) {
  const tags = [
    row.internal && "Airflow's own",
    row.mapName,
    row.iteration !== null && `iteration ${row.iteration}`,
    row.earlierTry !== null && `earlier try ${row.earlierTry}`,
    row.gap && `no value at index ${row.gap}`,
  ];
  return tags.map(
    (tag) =>
      tag && (
        <span key={tag} className="tag float-right ml-1.5 max-w-48 truncate leading-4">
          {tag}
        </span>
      ),
  );
}

function Preview({ row }: { row: GridRow }) {
  const { match, preview, type } = row;
  if (!match) return type === "unread" ? <i className="font-sans text-muted">{preview}</i> : preview;
  return (
    <>
      {match.before}
      <mark>{match.match}</mark>
      {match.after}
    </>
  );
}

const WIDE_ONLY = "max-md:hidden";
const QUIET = `font-sans text-muted ${WIDE_ONLY}`;

export const COLUMNS: Column[] = [
  { id: "dag", title: "DAG", width: 128, className: "of-run", cell: (row) => filtering("dag", row.dagId) },
  {
    id: "run",
    title: "Run",
    width: 208,
    className: `of-run ${WIDE_ONLY}`,
    cell: (row) => filtering("run", row.runId),
  },
  { id: "task", title: "Task", width: 152, cell: (row) => filtering("task", row.taskId) },
  {
    id: "map",
    title: "Map",
    width: 52,
    className: "max-md:empty:hidden",
    cell: (row) => row.mapIndex !== UNMAPPED && filtering("map", row.mapIndex),
  },
  { id: "key", title: "Key", width: 116, cell: (row) => filtering("key", row.key) },
  {
    id: "type",
    title: "Type",
    width: 84,
    className: `text-muted ${WIDE_ONLY}`,
    cell: (row) => (row.type === "unread" ? "" : row.type),
  },
  {
    id: "value",
    title: "Value",
    width: 184,
    className: "whitespace-pre! max-md:basis-full!",
    cell: (row) => (
      <>
        <RowTags row={row} />
        <div className="overflow-hidden text-ellipsis">
          <Preview row={row} />
        </div>
      </>
    ),
  },
  {
    id: "size",
    title: "Size",
    width: 92,
    className: `text-right tabular-nums ${QUIET}`,
    cell: (row) => <Size row={row} />,
  },
  {
    id: "pushed",
    title: "Pushed",
    width: 140,
    className: QUIET,
    cell: (row) => <Time iso={row.timestamp} />,
  },
  {
    id: "logical",
    title: "Logical date",
    width: 140,
    className: QUIET,
    cell: (row) => row.logicalDate && <Time iso={row.logicalDate} />,
  },
];
