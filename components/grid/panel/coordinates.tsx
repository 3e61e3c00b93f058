"use client";

import type { ReactNode } from "react";
import { Time } from "@/components/ui/time";
import { Size } from "@/components/xcom/size";
import { onlyThese, useGridAddress } from "@/components/xcom/use-grid-address";
import type { XcomRow } from "@/lib/airflow/models";
import { hasType, lacksValue, UNMAPPED } from "@/lib/airflow/xcom";
import type { ParamChanges } from "@/lib/url";

/** Where an XCom comes from. Each name filters the grid, as its cell does for a mouse. */
export function Coordinates({ row }: { row: XcomRow }) {
  const { go } = useGridAddress();
  const filter = (name: string | number, changes: ParamChanges) => (
    <button
      type="button"
      title="Show only these"
      onClick={() => go(onlyThese(changes))}
      className="min-h-6 text-left font-mono hover:text-accent hover:underline"
    >
      {name}
    </button>
  );
  const facts: [string, ReactNode][] = [
    ["DAG", filter(row.dagId, { dag: row.dagId })],
    ["Task", filter(row.taskId, { task: row.taskId })],
    [
      "Map index",
      row.mapIndex !== UNMAPPED &&
        filter(row.mapName ? `${row.mapIndex} (${row.mapName})` : row.mapIndex, { map: row.mapIndex }),
    ],
    ["Run", filter(row.runId, { dag: row.dagId, run: row.runId })],
    ["Pushed", <Time key="pushed" iso={row.timestamp} withZone />],
    ["Logical date", row.logicalDate && <Time key="logical" iso={row.logicalDate} withZone />],
    ["Type", hasType(row) && row.type],
    ["Size", !lacksValue(row) && <Size key="size" row={row} />],
  ];
  return (
    <dl className="flex flex-wrap gap-x-4 px-3 pb-1 text-xs">
      {facts.map(
        ([name, fact]) =>
          fact && (
            <div key={name} className="flex items-baseline gap-1.5 leading-6">
              <dt className="whitespace-nowrap text-muted">{name}</dt>
              <dd className="wrap-anywhere">{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
