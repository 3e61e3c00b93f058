"use client";

import { Download } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useState,
} from "react";
import { Button } from "@/components/ui/button";
import { formatCount, plural } from "@/lib/text/format";
import { display } from "@/lib/values/display";
import type { Path } from "@/lib/values/path";
import { arrangeRows, type Sort, sampleLength, type Table, tableCsv } from "@/lib/values/table";
import type { ValueSearch } from "./search-box";
import { SearchBox } from "./search-box";
import { HEADER_HEIGHT, TableHead, TableRow } from "./table-parts";
import { clampRow, rowStep, useRowWindow } from "./use-row-window";

const MAX_COLUMN_CHARACTERS = 48;

interface TableViewProps {
  table: Table;
  /** The selected row and the cell's place in it, as far as there is one. */
  path: Path;
  onSelect(path: Path): void;
  /** Null while rows are missing, since a file of some would pass for all. */
  csvName: string | null;
  search: ValueSearch;
}

function save(name: string, csv: string): void {
  // Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function nextSort(sort: Sort | null, column: number): Sort | null {
  if (sort?.column !== column) return { column, descending: false };
  return sort.descending ? null : { column, descending: true };
}

function columnWidths(table: Table): string {
  const widths = table.columns.map(({ name, type }, column) => {
    const longest = sampleLength(table, column, (cell) => display(cell, { limit: MAX_COLUMN_CHARACTERS }));
    return Math.min(MAX_COLUMN_CHARACTERS, Math.max(longest, name.length + 2, type.length, 6));
  });
  return [String(table.rows.length).length, ...widths].map((width) => `calc(${width}ch + 1.25rem)`).join(" ");
}

export function TableView({ table, path, onSelect, csvName, search }: TableViewProps) {
  const id = useId();
  const [sort, setSort] = useState<Sort | null>(null);

  const order = useMemo(() => arrangeRows(table, sort, search.pattern), [table, sort, search.pattern]);
  const widths = useMemo(() => columnWidths(table), [table]);
  const rows = useRowWindow(order.length, HEADER_HEIGHT);

  const [pickedRow = -1, pickedPlace] = path;
  const record = table.rows[pickedRow];
  const selected = useMemo(() => order.indexOf(pickedRow), [order, pickedRow]);
  const selectedColumn = record
    ? table.columns.findIndex((_, column) => table.place(record, column) === pickedPlace)
    : -1;
  const select = (row: number, column: number) => {
    const target = table.rows[row];
    const place = target && column >= 0 ? table.place(target, column) : -1;
    if (target) onSelect(place < 0 ? [row] : [row, place]);
  };
  const showSelected = useEffectEvent(() => {
    if (selected >= 0) rows.scrollToRow(selected);
    const cell = document.getElementById(`${id}-${pickedRow}-${selectedColumn}`);
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: scrolling follows the selection, not every render
  useEffect(() => showSelected(), [pickedRow, selectedColumn]);

  const onKeyDown = (event: KeyboardEvent) => {
    const down = rowStep(event.key, rows.pageRows);
    const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (down === undefined && across === undefined) return;
    event.preventDefault();
    const row = order[clampRow(selected + (down ?? 0), order.length)] ?? -1;
    select(row, clampRow(selectedColumn + (across ?? 0), table.columns.length));
  };

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex items-center gap-2 px-3 py-2">
        <SearchBox label="Filter rows" search={search} />
        <span role="status" className="whitespace-nowrap text-muted tabular-nums">
          {search.pattern && `${formatCount(order.length)} of `}
          {plural(table.rows.length, "row")}
        </span>
        <Button
          variant="quiet"
          disabled={!csvName}
          onClick={() => csvName && save(csvName, tableCsv(table, order))}
        >
          <Download size={13} /> CSV
        </Button>
      </div>
      <div ref={rows.scroller} className="min-h-0 flex-1 overflow-auto border-t [overflow-anchor:none]">
        <table
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a grid is a table whose cells can be selected
          role="grid"
          tabIndex={0}
          aria-label="Value as a table"
          aria-rowcount={order.length + 1}
          aria-activedescendant={
            selectedColumn >= 0 && rows.numbers.includes(selected)
              ? `${id}-${pickedRow}-${selectedColumn}`
              : undefined
          }
          onKeyDown={onKeyDown}
          className="block w-max min-w-full font-mono text-xs"
          style={{ "--columns": widths } as CSSProperties}
        >
          <TableHead table={table} sort={sort} onSort={(column) => setSort(nextSort(sort, column))} />
          <tbody
            className="block overflow-y-clip"
            style={{ height: rows.height, paddingTop: rows.paddingTop }}
          >
            {rows.numbers.map((number) => {
              const row = order[number] ?? 0;
              return (
                <TableRow
                  key={row}
                  id={`${id}-${row}`}
                  table={table}
                  row={row}
                  number={number}
                  selectedColumn={row === pickedRow ? selectedColumn : null}
                  pattern={search.pattern}
                  onSelect={(column) => select(row, column)}
                />
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}
