"use client";

import { Columns3, Download, ListFilter, RefreshCw } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { NAME_FIELDS } from "@/lib/airflow/filter";
import { AddButton } from "../edit/edit-buttons";
import { TriggerButton } from "../trigger/trigger-button";
import { useMayAct } from "../ui/actions";
import { Button } from "../ui/button";
import { Menu } from "../ui/menu";
import { useReload } from "../ui/use-api";
import { useShortcuts } from "../ui/use-shortcuts";
import { ColumnChoices } from "./column-choices";
import { FilterChips } from "./filter-chips";
import { NameFilter } from "./name-filter";
import { SearchBox } from "./search-box";

const MoreFilters = dynamic(() => import("./more-filters").then((module) => module.MoreFilters));
const ExportChoices = dynamic(() => import("./export-choices").then((module) => module.ExportChoices));

const label = (icon: ReactNode, text: string) => (
  <>
    {icon} <span className="max-lg:sr-only">{text}</span>
  </>
);

export function Toolbar({ keepsEarlierTries, dagId }: { keepsEarlierTries: boolean; dagId?: string }) {
  const [refresh, mayAct] = [useReload(), useMayAct()];
  useShortcuts({
    "/": () => document.getElementById("search")?.focus(),
    f: () => document.getElementById("filter-dag")?.focus(),
    r: refresh,
  });

  return (
    <search
      className="block border-b"
      onKeyDown={(event) =>
        event.key === "Escape" &&
        event.target instanceof HTMLInputElement &&
        !event.target.closest("[role=dialog]") &&
        event.target.blur()
      }
    >
      <div className="flex flex-wrap items-center gap-1.5 px-3 py-2">
        <div className="flex gap-1.5 max-md:w-full">
          {NAME_FIELDS.map((field) => (
            <NameFilter key={field} field={field} />
          ))}
        </div>
        <SearchBox />
        <Menu label={label(<ListFilter size={14} />, "More filters")}>
          {(close) => <MoreFilters keepsEarlierTries={keepsEarlierTries} onDone={close} />}
        </Menu>
        <Menu label={label(<Columns3 size={14} />, "Columns")}>{() => <ColumnChoices />}</Menu>
        <Menu label={label(<Download size={14} />, "Export")}>{() => <ExportChoices />}</Menu>
        <Button aria-label="Load the rows again" title="Load the rows again (r)" onClick={refresh}>
          <RefreshCw size={14} />
        </Button>
        <AddButton />
        {mayAct && <TriggerButton dagId={dagId} />}
      </div>
      <FilterChips />
    </search>
  );
}
