"use client";

import { type ReactNode, useMemo, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Tabs } from "@/components/ui/tabs";
import { downloadName } from "@/features/value/download-name";
import type { XcomRow } from "@/lib/airflow/models";
import { describeValue } from "@/lib/values/describe";
import { display } from "@/lib/values/display";
import { nodeTextOf } from "@/lib/values/outline";
import { fromPointer, type Path, toPointer } from "@/lib/values/path";
import { isContainer, type Value } from "@/lib/values/tree";
import { Chart } from "../ui/chart";
import { useAddress } from "../ui/use-address";
import { FieldActions } from "./field-actions";
import type { LoadedValue } from "./load-value";
import { ParsedView } from "./parsed-view";
import { RawView } from "./raw-view";
import { useSearch } from "./search-box";
import { SelectionBar } from "./selection-bar";
import { TableView } from "./table-view";
import { TextView } from "./text-view";
import { TreeView } from "./tree-view";
import { useViews } from "./use-views";

const LABELS = {
  table: "Table",
  chart: "Chart",
  tree: "Tree",
  text: "Text",
  json: "Parsed JSON",
  raw: "Raw",
};
/** Set apart from the panel's own tabs just above. */
const PILLS =
  "py-1 pl-1 **:[button]:h-6 **:[button]:rounded-md **:[button]:border-0 **:aria-selected:bg-hover";
type ViewId = keyof typeof LABELS;

/** A string as it reads, unless that would hide some of it. */
function readableText(value: Value): string {
  const readable = typeof value === "string" && value.trim() !== "" && !/[^\P{Cc}\t\n\r]/u.test(value);
  return readable ? value : display(value);
}

interface ValueViewsProps {
  row: XcomRow;
  /** The value is the row's own, and not an object that it refers to. */
  isOwn: boolean;
  loaded: LoadedValue;
  find?: string;
  rawUrl: string;
  actions: ReactNode;
  notes: ReactNode;
}

/** The tabs that a value earns, and the one that the address names. */
export function ValueViews({ row, isOwn, loaded, find, rawUrl, actions, notes }: ValueViewsProps) {
  const [params, setParams] = useAddress(["view", "path"]);
  const { value: root, problem } = loaded;
  const pointer = params.get("path") ?? "";
  const path = useMemo(() => fromPointer(root, pointer), [root, pointer]);
  const { selected, parsed, table, chart } = useViews(root, path);
  const rootViews = useViews(root, []);

  const branching = isContainer(root) && root.items.length > 0;
  // A link that names a place in the value is followed instead.
  const [sought] = useState(params.size === 0 ? find : undefined);
  // One for all views, so that text typed while they change is not lost with the view it was typed into.
  const search = useSearch(
    useMemo(() => sought && (branching ? nodeTextOf(root, sought) : sought), [sought, root, branching]),
  );
  const offered: Record<ViewId, unknown> = {
    table,
    chart,
    tree: branching,
    text: !branching || typeof selected === "string",
    json: parsed !== undefined,
    raw: true,
  };
  const ids = (Object.keys(LABELS) as ViewId[]).filter((id) => id === "raw" || (offered[id] && !problem));
  const usual: ViewId = problem
    ? "raw"
    : sought && branching
      ? "tree"
      : rootViews.table
        ? "table"
        : rootViews.chart
          ? "chart"
          : branching
            ? "tree"
            : "text";
  const view = ids.find((id) => id === params.get("view")) ?? (ids.includes(usual) ? usual : "tree");
  const isFieldable = isOwn && !problem && !loaded.partial;
  const select = (target: Path) => setParams({ path: toPointer(root, target) });
  const tabs = ids.map((id) => ({
    id,
    label:
      id === "text" && typeof selected !== "string"
        ? "Formatted"
        : id === "json" && parsed?.compression
          ? "Decoded"
          : LABELS[id],
  }));

  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center justify-between gap-x-2 border-b px-1">
        <div className={PILLS}>
          <Tabs
            label="View"
            tabs={tabs}
            selected={view}
            onSelect={(id) => setParams({ view: id === usual ? null : id }, "push")}
          />
        </div>
        <div className="flex flex-wrap items-center">
          {isFieldable && path.length === 0 && <FieldActions row={row} root={root} path={path} />}
          {actions}
        </div>
      </div>
      {notes}
      {view === "chart" && chart && (
        <Chart series={chart.data} items={chart.node.items} onPick={(at) => select([...chart.path, at])} />
      )}
      {(view === "tree" || view === "chart") && (
        <TreeView root={root} path={path} onSelect={select} search={search} />
      )}
      {view === "table" && table && (
        <TableView
          key={table.path.join()}
          table={table.data}
          search={search}
          path={path.slice(table.path.length)}
          onSelect={(cell) => select([...table.path, ...cell])}
          csvName={loaded.partial ? null : downloadName(row, "csv")}
        />
      )}
      {view === "text" && (
        <>
          <div className="flex items-center justify-between px-3 pt-2">
            <span className="tag">
              {loaded.masked && selected === "***" ? `${row.type} · masked` : describeValue(selected)}
            </span>
            {typeof selected === "string" && !loaded.partial && (
              <CopyButton label="Copy text" text={selected} />
            )}
          </div>
          <TextView links pattern={search.pattern} label="Value" text={readableText(selected)} />
        </>
      )}
      {view === "json" && parsed !== undefined && <ParsedView key={pointer} inner={parsed} />}
      {view === "raw" &&
        (loaded.text === undefined ? (
          <RawView url={rawUrl} />
        ) : (
          <TextView label="Stored value" text={loaded.text} />
        ))}
      {path.length > 0 && ["tree", "chart", "table"].includes(view) && (
        <SelectionBar root={root} path={path}>
          <CopyButton label="Link" text={() => location.href} />
          {isFieldable && <FieldActions row={row} root={root} path={path} />}
        </SelectionBar>
      )}
    </>
  );
}
