"use client";

import Link from "next/link";
import { useState } from "react";
import { taskLabel } from "@/lib/airflow/run";
import type { NamedUsage, StorageReport } from "@/lib/airflow/storage";
import { formatBytes } from "@/lib/text/format";
import { Button } from "../ui/button";
import { Tabs } from "../ui/tabs";
import { useAddress } from "../ui/use-address";
import { Size } from "../xcom/size";
import { figuresOf } from "./figures";

const TABS = [
  { id: "dags", label: "DAGs" },
  { id: "tasks", label: "Tasks" },
  { id: "keys", label: "Keys" },
  { id: "largest", label: "Largest values" },
] as const;

const FIRST_SHOWN = 12;
const FIGURE = "w-26 text-right! tabular-nums";
const WIDE_FIGURE = `${FIGURE} max-sm:hidden`;

function UsageTable({ report, usages }: { report: StorageReport; usages: NamedUsage[] }) {
  const [shown, setShown] = useState(FIRST_SHOWN);
  const { count, size, gridHref } = figuresOf(report);
  return (
    <>
      <table className="data-table table-fixed">
        <thead>
          <tr>
            <th>Name</th>
            <th className="w-36 max-md:hidden">Share</th>
            <th className={WIDE_FIGURE}>XComs</th>
            <th className={FIGURE}>Serialized</th>
            <th className={WIDE_FIGURE}>Stored</th>
            <th className={FIGURE}>Above 48 KB</th>
          </tr>
        </thead>
        <tbody>
          {usages.slice(0, shown).map(({ dagId, taskId, key, rows, bytes, storedBytes, large }) => {
            const name = [dagId, taskId, key].filter(Boolean).join(" / ");
            const share = `${((100 * bytes) / Math.max(report.total.bytes, 1)).toFixed(1)}%`;
            return (
              <tr key={name}>
                <td title={name}>
                  <Link
                    prefetch={false}
                    className="link font-mono"
                    href={gridHref({ dag: dagId, task: taskId, key })}
                  >
                    {name}
                  </Link>
                </td>
                <td className="max-md:hidden">
                  <span className="float-right w-12 text-right text-muted tabular-nums">{share}</span>
                  <div className="mt-1.5 mr-12 h-1.5 rounded-full bg-hover">
                    <div className="h-full rounded-full bg-accent" style={{ width: share }} />
                  </div>
                </td>
                <td className={WIDE_FIGURE}>{count(rows)}</td>
                <td className={FIGURE}>{size(bytes)}</td>
                <td className={WIDE_FIGURE}>{size(storedBytes)}</td>
                <td className={`${FIGURE} text-warn`}>{large > 0 && `▲ ${count(large)}`}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {usages.length > shown && (
        <Button variant="quiet" className="m-1" onClick={() => setShown(shown + 100)}>
          Show more
        </Button>
      )}
    </>
  );
}

function LargestTable({ report }: { report: StorageReport }) {
  const { gridHref } = figuresOf(report);
  return (
    <table className="data-table table-fixed">
      <thead>
        <tr>
          <th>{report.estimated ? "Largest in the sample" : "Largest"}</th>
          <th className="max-md:hidden">Run</th>
          <th className={FIGURE}>Serialized</th>
          <th className={WIDE_FIGURE}>Stored</th>
        </tr>
      </thead>
      <tbody>
        {report.largest.map((row) => (
          <tr key={row.id}>
            <td>
              <Link
                prefetch={false}
                className="link font-mono"
                href={gridHref({ dag: row.dagId, run: row.runId, xcom: row.id })}
              >
                {row.dagId} / {taskLabel(row)} / {row.key}
              </Link>
            </td>
            <td className="font-mono text-muted max-md:hidden">{row.runId}</td>
            <td className={FIGURE}>
              {row.bytesEstimated ? <span className="text-warn">▲ not read</span> : <Size row={row} />}
            </td>
            <td className={WIDE_FIGURE}>{formatBytes(row.storedBytes)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Breakdown({ report }: { report: StorageReport }) {
  const [url, setUrl] = useAddress(["by"]);
  const { id, label } = TABS.find((tab) => tab.id === url.get("by")) ?? TABS[0];
  return (
    <section className="overflow-clip rounded-lg border">
      <div className="border-b px-1">
        <Tabs label="What fills the table" tabs={TABS} selected={id} onSelect={(by) => setUrl({ by })} />
      </div>
      <div key={id} role="tabpanel" aria-label={label}>
        {id === "largest" ? (
          <LargestTable report={report} />
        ) : (
          <UsageTable report={report} usages={report[id]} />
        )}
      </div>
    </section>
  );
}
