"use client";

import {
  columnResizingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  createColumnHelper,
  functionalUpdate,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { type MouseEvent, useMemo } from "react";
import { usePreferences } from "../ui/preferences";
import { COLUMNS, type GridRow } from "./columns";
import { useGridLocation } from "./grid-location";
import { HeaderCell } from "./header-cell";

const MIN_WIDTH = 40;
/** These make way for an open panel, so that the values stay in view. */
const SHOWN_IN_PANEL = ["run", "type", "size", "logical"];
const features = tableFeatures({ columnSizingFeature, columnResizingFeature, columnVisibilityFeature });
const helper = createColumnHelper<typeof features, GridRow>();
const columns = helper.columns(
  COLUMNS.map(({ id, title, width }) =>
    helper.display({ id, header: title, size: width, minSize: MIN_WIDTH, maxSize: 2000 }),
  ),
);
const byId = new Map<string, (typeof COLUMNS)[number]>(COLUMNS.map((column) => [column.id, column]));

interface XcomTableProps {
  rows: GridRow[];
  openId: string | null;
  onOpen(id: string): void;
}

export function XcomTable({ rows, openId, onOpen }: XcomTableProps) {
  const { go } = useGridLocation();
  const [{ hiddenColumns, columnWidths }, change] = usePreferences();
  const narrowed = openId !== null;
  const columnVisibility = useMemo(
    () =>
      Object.fromEntries([...hiddenColumns, ...(narrowed ? SHOWN_IN_PANEL : [])].map((id) => [id, false])),
    [hiddenColumns, narrowed],
  );
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: (row) => row.id,
    columnResizeMode: "onChange",
    state: { columnVisibility, columnSizing: columnWidths },
    onColumnSizingChange: (update) => change({ columnWidths: functionalUpdate(update, columnWidths) }),
  });
  const shown = table.getVisibleLeafColumns().flatMap((column) => byId.get(column.id) ?? []);
  const tabStop = rows.find((row) => row.id === openId) ?? rows[0];

  const click = (row: GridRow, event: MouseEvent) => {
    const name = (event.target as Element).closest<HTMLElement>("[data-filter]");
    const param = name?.dataset.filter;
    // A drag that selects text is not a click.
    if (getSelection()?.isCollapsed === false) return;
    if (!name || !param) return onOpen(row.id);
    // A run id names a run only within its DAG.
    go({
      [param]: name.title,
      [`${param}_has`]: null,
      ...(param === "run" && { dag: row.dagId, dag_has: null }),
    });
  };

  return (
    <table
      aria-label="XComs"
      className="data-table xcom-table table-fixed"
      style={{
        minWidth: table.getTotalSize(),
        width: columnWidths.value === undefined ? undefined : table.getTotalSize(),
        maxWidth: "100%",
      }}
    >
      <thead className="select-none max-md:hidden">
        <tr>
          {table.getFlatHeaders().map((header) => (
            <HeaderCell
              key={header.id}
              id={header.id}
              title={String(header.column.columnDef.header)}
              width={header.getSize()}
              stretches={header.id === "value" && columnWidths.value === undefined}
              onResizeStart={header.getResizeHandler()}
              onResize={(width) =>
                table.setColumnSizing((widths) => ({ ...widths, [header.id]: Math.max(width, MIN_WIDTH) }))
              }
            />
          ))}
        </tr>
      </thead>
      <tbody className="cursor-pointer font-mono">
        {table.getRowModel().rows.map(({ id, index, original: row }) => (
          <tr
            key={id}
            data-id={id}
            data-same-run={
              (rows[index - 1]?.runId === row.runId && rows[index - 1]?.dagId === row.dagId) || undefined
            }
            aria-current={id === openId || undefined}
            tabIndex={row === tabStop ? 0 : -1}
            onClick={(event) => click(row, event)}
            onKeyDown={(event) => event.key === "Enter" && onOpen(id)}
          >
            {shown.map((column) => (
              <td key={column.id} className={column.className}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
