"use client";

import { X } from "lucide-react";
import { FILTER_PARAMS } from "@/features/grid/address";
import { NAME_FIELDS, NAME_LABELS } from "@/lib/airflow/filter";
import { pickParams, toSearchParams } from "@/lib/url";
import { Button } from "../ui/button";
import { usePreferences } from "../ui/preferences";
import { CLEAR_FILTERS, useGridAddress } from "../xcom/use-grid-address";
import { shownTime, TIME_PARAMS } from "./time-params";

const LABELS: Record<string, string> = {
  ...Object.fromEntries(
    NAME_FIELDS.flatMap((field) => [
      [field, NAME_LABELS[field]],
      [`${field}_has`, `${NAME_LABELS[field]} contains`],
    ]),
  ),
  ...TIME_PARAMS,
  map: "Map index",
  internal: "Bookkeeping keys",
  tries: "Tries",
  q: "Value contains",
  where: "Where",
  secret: "Holds a secret",
};

export function FilterChips() {
  const { params, go } = useGridAddress();
  const [{ zone }] = usePreferences();
  const active = [
    ...new Map([...toSearchParams(pickParams(params, FILTER_PARAMS))].map((pair) => [pair.join("="), pair])),
  ];
  if (active.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 px-3 pb-2">
      {active.map(([id, [name, value]]) => {
        const isOn = name === "secret" && /^(1|true)$/i.test(value);
        const shown = name in TIME_PARAMS ? shownTime(name, value, zone) : isOn ? "" : value;
        return (
          <button
            key={id}
            type="button"
            aria-label={`Remove filter: ${LABELS[name]} ${shown}`}
            onClick={() => go({ [name]: params.getAll(name).filter((other) => other !== value) })}
            className="flex h-6 max-w-full items-center gap-1.5 rounded-md bg-accent-soft px-2 text-xs hover:text-accent"
          >
            <span className="whitespace-nowrap text-muted">{LABELS[name]}</span>
            <span className="truncate font-mono empty:hidden">{shown}</span>
            <X size={12} className="shrink-0" />
          </button>
        );
      })}
      <Button variant="quiet" className="h-6! text-xs" onClick={() => go(CLEAR_FILTERS)}>
        Clear all
      </Button>
    </div>
  );
}
