"use client";

import dynamic from "next/dynamic";
import { LazyLogView } from "@/components/logs/lazy-log-view";
import { Loading } from "@/components/ui/notice";
import { Tabs } from "@/components/ui/tabs";
import { useAddress } from "@/components/ui/use-address";
import { ValueView } from "@/components/value/value-view";
import { Readers } from "@/components/xcom/readers";
import type { XcomRow } from "@/lib/airflow/models";

const HistoryTab = dynamic(
  () => import("@/components/history/history-tab").then((module) => module.HistoryTab),
  {
    loading: () => <Loading />,
  },
);

const TABS = [
  { id: "value", label: "Value" },
  { id: "log", label: "Log" },
  { id: "history", label: "History" },
  { id: "readers", label: "Readers" },
] as const;

export function PanelTabs({ row }: { row: XcomRow }) {
  const [url, setUrl] = useAddress(["tab", "q"]);
  const tab = TABS.find(({ id }) => id === url.get("tab")) ?? TABS[0];
  return (
    <>
      <div className="border-b px-1">
        <Tabs label="Details" tabs={TABS} selected={tab.id} onSelect={(id) => setUrl({ tab: id })} />
      </div>
      <div
        key={row.id + row.timestamp}
        role="tabpanel"
        aria-label={tab.label}
        className="flex min-h-0 flex-1 flex-col"
      >
        {tab.id === "value" && <ValueView row={row} find={url.get("q")?.trim()} />}
        {tab.id === "history" && <HistoryTab row={row} />}
        {tab.id === "readers" && (
          <div className="overflow-auto p-3">
            <Readers row={row} />
          </div>
        )}
        {tab.id === "log" && <LazyLogView task={row} attemptId={row.attemptId} />}
      </div>
    </>
  );
}
