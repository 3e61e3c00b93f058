import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { cellOf, type Sort, type Table } from "@/lib/values/table";
import { InlineValue } from "./inline-value";
import { ROW_HEIGHT } from "./use-row-window";

export const HEADER_HEIGHT = 40;

const alignment = (type: string) =>
  /^((u?int|float)\d*|Decimal)( \| (int|float))?$/i.test(type) ? "text-right" : "text-left";

export function TableHead({
  table,
  sort,
  onSort,
}: {
  table: Table;
  sort: Sort | null;
  onSort(column: number): void;
}) {
  const Arrow = sort?.descending ? ArrowDown : ArrowUp;
  const direction = sort?.descending ? "descending" : "ascending";
  return (
    <thead className="sticky top-0 z-1 block">
      <tr className="grid grid-cols-(--columns) border-b bg-raised" style={{ height: HEADER_HEIGHT }}>
        <th scope="col" className="self-center px-2 text-right font-normal text-muted">
          #
        </th>
        {table.columns.map(({ name, type }, column) => (
          <th
            // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat
            key={column}
            scope="col"
            aria-sort={sort?.column === column ? direction : undefined}
            className="min-w-0 border-l p-0"
          >
            <button
              type="button"
              title={`${name} (${type})`}
              onClick={() => onSort(column)}
              className={clsx("size-full px-2 hover:bg-hover", alignment(type))}
            >
              <span className="block truncate font-medium">
                {name} {sort?.column === column && <Arrow size={11} className="inline" />}
              </span>
              <span className="block truncate text-[11px] font-normal text-muted">{type}</span>
            </button>
          </th>
        ))}
      </tr>
    </thead>
  );
}

interface TableRowProps {
  id: string;
  table: Table;
  /** Its place in the value. */
  row: number;
  /** Its place on screen. */
  number: number;
  /** Null when the selection is in another row. */
  selectedColumn: number | null;
  pattern: RegExp | null;
  onSelect(column: number): void;
}

export function TableRow({ id, table, row, number, selectedColumn, pattern, onSelect }: TableRowProps) {
  return (
    <tr
      aria-rowindex={number + 2}
      aria-selected={selectedColumn !== null}
      className="grid grid-cols-(--columns) border-b hover:bg-hover aria-selected:bg-accent-soft"
      style={{ height: ROW_HEIGHT, lineHeight: `${ROW_HEIGHT - 1}px` }}
    >
      <th scope="row" className="px-2 text-right font-normal text-muted">
        {row}
      </th>
      {table.columns.map(({ type }, column) => {
        const cell = cellOf(table, row, column);
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the table handles keys for its active cell
          <td
            // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat
            key={column}
            id={`${id}-${column}`}
            onClick={() => onSelect(column)}
            className={clsx(
              "overflow-hidden border-l px-2 text-ellipsis whitespace-pre",
              alignment(type),
              column === selectedColumn && "shadow-[inset_0_0_0_1px_var(--color-accent)]",
            )}
          >
            {cell !== undefined && <InlineValue value={cell} pattern={pattern} />}
          </td>
        );
      })}
    </tr>
  );
}
