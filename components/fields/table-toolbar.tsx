"use client";

import { Columns3, Download, X } from "lucide-react";
import type { SubmitEvent } from "react";
import { useState } from "react";
import { MAX_COLUMNS } from "@/features/fields/limits";
import type { DagOverview } from "@/features/fields/models";
import { holds } from "@/lib/airflow/filter";
import { MAX_CONDITION_LENGTH, parseCondition } from "@/lib/conditions/parse";
import { checked } from "@/lib/errors";
import { formatCount } from "@/lib/text/format";
import { apiUrl, pickParams } from "@/lib/url";
import { Button, buttonClass } from "../ui/button";
import { DownloadLink } from "../ui/download-link";
import { Menu } from "../ui/menu";
import { Notice } from "../ui/notice";
import { useAddress } from "../ui/use-address";

const MAX_LISTED = 200;

interface TableToolbarProps {
  dagId: string;
  overview: DagOverview;
  where: string[];
  onWhere(where: string[]): void;
  onColumns(columns: string[]): void;
}

function FieldChoices({
  overview: { fields, columns },
  onColumns,
}: Pick<TableToolbarProps, "overview" | "onColumns">) {
  const [part, setPart] = useState("");
  // The answer follows a tick a moment later.
  const [chosen, setChosen] = useState(columns.map(({ column }) => column));
  const listed = fields.filter(({ column }) => holds(column, part.trim()));
  function toggle(column: string) {
    const next = chosen.includes(column) ? chosen.filter((other) => other !== column) : [...chosen, column];
    setChosen(next);
    onColumns(next);
  }
  return (
    <>
      <input
        type="search"
        aria-label="Find a field"
        placeholder="Find a field"
        value={part}
        onChange={(event) => setPart(event.target.value)}
        className="field mb-2 w-full"
      />
      <div className="grid max-h-72 gap-1.5 overflow-y-auto">
        {listed.slice(0, MAX_LISTED).map(({ column, type }) => (
          <label key={column} className="flex min-h-6 items-center gap-2">
            <input
              type="checkbox"
              checked={chosen.includes(column)}
              disabled={!chosen.includes(column) && chosen.length >= MAX_COLUMNS}
              onChange={() => toggle(column)}
            />
            <span className="flex-1 font-mono text-xs wrap-anywhere">{column}</span>
            <span className="tag">{type}</span>
          </label>
        ))}
        {listed.length > MAX_LISTED && (
          <p className="text-muted">Type to find the other {formatCount(listed.length - MAX_LISTED)}.</p>
        )}
      </div>
    </>
  );
}

export function TableToolbar({ dagId, overview, where, onWhere, onColumns }: TableToolbarProps) {
  const [url] = useAddress(["sort", "order"]);
  const [problem, setProblem] = useState<string>();
  const column = overview.columns.map((one) => one.column);
  const sort = ["state", "due", ...column].includes(url.get("sort") ?? "")
    ? pickParams(url, ["sort", "order"])
    : {};

  function addCondition(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get("where")).trim();
    const { problem } = checked(() => text && parseCondition(text));
    setProblem(problem);
    if (problem || !text) return;
    event.currentTarget.reset();
    onWhere([...new Set([...where, text])]);
  }

  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <form onSubmit={addCondition} className="min-w-40 flex-1">
        <input
          name="where"
          aria-label="Keep the runs where"
          placeholder="Keep the runs where rows < 100"
          autoComplete="off"
          maxLength={MAX_CONDITION_LENGTH}
          className="field w-full"
        />
      </form>
      {where.map((text) => (
        <Button
          key={text}
          aria-pressed
          aria-label={`Remove the condition ${text}`}
          className="max-w-full"
          onClick={() => onWhere(where.filter((other) => other !== text))}
        >
          <code className="truncate text-xs">{text}</code> <X size={12} />
        </Button>
      ))}
      <Menu
        label={
          <>
            <Columns3 size={14} /> Columns
          </>
        }
      >
        {() => <FieldChoices overview={overview} onColumns={onColumns} />}
      </Menu>
      <DownloadLink
        href={apiUrl("/api/table/export", { dag: dagId, column, where, ...sort })}
        className={buttonClass()}
      >
        <Download size={14} /> CSV
      </DownloadLink>
      {problem && (
        <Notice tone="error" className="basis-full">
          {problem}
        </Notice>
      )}
    </div>
  );
}
