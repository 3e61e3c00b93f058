"use client";

import { Columns3, Download, ListFilter, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { FILTER_PARAMS, NAME_FIELDS, VALUE_PARAMS } from "@/lib/airflow/filter";
import { withParams } from "@/lib/url";
import { AddButton } from "../edit/edit-buttons";
import { Button, buttonClass } from "../ui/button";
import { Menu } from "../ui/menu";
import { useShortcuts } from "../ui/use-shortcuts";
import { ColumnChoices } from "./column-choices";
import { FilterChips } from "./filter-chips";
import { pickParams, useGridLocation } from "./grid-location";
import { MoreFilters } from "./more-filters";
import { NameFilter } from "./name-filter";

const label = (icon: ReactNode, text: string) => (
  <>
    {icon} <span className="max-lg:sr-only">{text}</span>
  </>
);

export function Toolbar({ keepsEarlierTries, actions }: { keepsEarlierTries: boolean; actions: ReactNode }) {
  const { params, go, refresh } = useGridLocation();
  useShortcuts({
    "/": () => document.getElementById("search")?.focus(),
    f: () => document.getElementById("filter-dag")?.focus(),
    r: refresh,
  });
  const exported = pickParams(params, [...FILTER_PARAMS, "sort", "order"]);
  return (
    <search
      className="block border-b"
      onKeyDown={(event) =>
        event.key === "Escape" &&
        event.target instanceof HTMLInputElement &&
        !event.target.closest("[popover], dialog") &&
        event.target.blur()
      }
    >
      <div className="flex flex-wrap items-center gap-1.5 px-3 py-2">
        <div className="flex gap-1.5 max-md:w-full">
          {NAME_FIELDS.map((field) => (
            <NameFilter key={field} field={field} />
          ))}
        </div>
        <form
          className="min-w-24 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            go({ q: String(new FormData(event.currentTarget).get("q")).trim() });
          }}
        >
          <input
            key={params.get("q")}
            id="search"
            name="q"
            type="search"
            aria-label="Search inside values"
            placeholder="Search inside values  /"
            autoComplete="off"
            maxLength={200}
            defaultValue={params.get("q") ?? ""}
            className="field w-full"
          />
        </form>
        <Menu label={label(<ListFilter size={14} />, "More filters")}>
          <MoreFilters keepsEarlierTries={keepsEarlierTries} />
        </Menu>
        <Menu label={label(<Columns3 size={14} />, "Columns")}>
          <ColumnChoices />
        </Menu>
        <Menu label={label(<Download size={14} />, "Export")}>
          <p className="mb-2 text-muted">
            Every row that matches the filters, with its whole value. Secrets stay masked.
            {VALUE_PARAMS.some((name) => params.has(name)) && " Values too large to search are left out."}
          </p>
          <div className="flex gap-2">
            <a className={buttonClass()} href={withParams("/api/xcoms/export", { format: "csv" }, exported)}>
              CSV
            </a>
            <a
              className={buttonClass()}
              href={withParams("/api/xcoms/export", { format: "jsonl" }, exported)}
            >
              JSON Lines
            </a>
          </div>
        </Menu>
        <Button aria-label="Load the rows again" title="Load the rows again (r)" onClick={refresh}>
          <RefreshCw size={14} />
        </Button>
        <AddButton />
        {actions}
      </div>
      <FilterChips />
    </search>
  );
}
