"use client";

import type { Cell } from "@tanstack/react-table";
import { functionalUpdate, useTable } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { type MouseEvent, memo, useMemo } from "react";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import type { ParamChanges } from "@/lib/url";
import { usePreferences } from "../ui/preferences";
import { onlyThese } from "../xcom/use-grid-address";
import { COLUMNS, features, type GridRow } from "./columns";
import { HeaderCell, MIN_WIDTH } from "./header-cell";

const DEFAULT_COLUMN = { minSize: MIN_WIDTH, maxSize: 2000, sortDescFirst: false };

const isSameRun = (row: RunRef, other?: RunRef) => row.runId === other?.runId && row.dagId === other.dagId;

/** Called and not mounted: as 500 components, cells would cost a fifth of the page's time. */
function contentOf(cell: Cell<typeof features, GridRow>): ReactNode {
  const render = cell.column.columnDef.cell;
  return typeof render === "function" ? render(cell.getContext()) : render;
}

interface XcomTableProps {
  rows: GridRow[];
  /** The request that the rows answer. */
  query: URLSearchParams;
  openId: string | null;
  onOpen(id: string, byKeyboard?: boolean): void;
  go(changes: ParamChanges): void;
}

export const XcomTable = memo(function XcomTable({ rows, query, openId, onOpen, go }: XcomTableProps) {
  const [{ hiddenColumns, columnWidths }, change] = usePreferences();
  const narrowed = openId !== null;
  const sorting = useMemo(() => {
    const [id, order] = ["sort", "order"].map((name) => query.get(name)?.trim().toLowerCase());
    return id ? [{ id, desc: order === "desc" }] : [];
  }, [query]);
  const columnVisibility = useMemo(() => {
    const empty = {
      map: rows.every((row) => row.mapIndex === UNMAPPED),
      logical: rows.every((row) => !row.logicalDate),
    };
    const shown = (id = "", yields = false) =>
      !hiddenColumns.includes(id) &&
      !(narrowed && yields) &&
      (!empty[id as keyof typeof empty] || sorting[0]?.id === id);
    return Object.fromEntries(COLUMNS.map((column) => [column.id, shown(column.id, column.meta?.yields)]));
  }, [rows, hiddenColumns, narrowed, sorting]);
  const table = useTable({
    features,
    columns: COLUMNS,
    defaultColumn: DEFAULT_COLUMN,
    data: rows,
    getRowId: (row) => row.id,
    columnResizeMode: "onChange",
    manualSorting: true,
    enableMultiSort: false,
    state: { columnVisibility, columnSizing: columnWidths, sorting },
    onColumnSizingChange: (update) => change({ columnWidths: functionalUpdate(update, columnWidths) }),
    onSortingChange(update) {
      const [sort] = functionalUpdate(update, sorting);
      go({ sort: sort?.id, order: sort && (sort.desc ? "desc" : "asc") });
    },
  });
  const tabStop = rows.find((row) => row.id === openId) ?? rows[0];

  const click = (row: GridRow, event: MouseEvent) => {
    const name = (event.target as Element).closest<HTMLElement>("[data-filter]");
    const param = name?.dataset.filter;
    // A drag that selects text is not a click.
    if (getSelection()?.isCollapsed === false) return;
    if (!name || !param) return onOpen(row.id);
    // A run id names a run only within its DAG.
    go(onlyThese({ [param]: name.title, ...(param === "run" && { dag: row.dagId }) }));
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
              header={header}
              stretches={header.id === "value" && columnWidths.value === undefined}
            />
          ))}
        </tr>
      </thead>
      <tbody className="cursor-pointer font-mono">
        {table.getRowModel().rows.map((row) => (
          <tr
            key={row.id}
            data-id={row.id}
            data-same-run={isSameRun(row.original, rows[row.index - 1]) || undefined}
            aria-current={row.id === openId || undefined}
            tabIndex={row.original === tabStop ? 0 : -1}
            onClick={(event) => click(row.original, event)}
            onKeyDown={(event) => event.key === "Enter" && onOpen(row.id, true)}
          >
            {row.getVisibleCells().map((cell) => (
              <td key={cell.id} className={cell.column.columnDef.meta?.className}>
                {contentOf(cell)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
});
