"use client";

import { Check } from "lucide-react";
import { useState } from "react";
import type { Suggestions } from "@/features/grid/page";
import { FILTER_PARAMS, NAME_LABELS, type NameField } from "@/lib/airflow/filter";
import { withParams } from "@/lib/url";
import { type Choice, Highlighted, useCombobox } from "../ui/combobox";
import { useApi } from "../ui/use-api";
import { useDebounced } from "../ui/use-debounced";
import { pickParams, useGridLocation } from "./grid-location";

export function NameFilter({ field }: { field: NameField }) {
  const { params, go } = useGridLocation();
  const [text, setText] = useState("");
  const [open, setOpen] = useState(false);
  const typed = text.trim();
  const asked = useDebounced(typed, 80);
  const others = pickParams(params, FILTER_PARAMS);
  const url = withParams(
    "/api/suggest",
    { field, text: asked, [field]: null, [`${field}_has`]: null, q: null, secret: null },
    others,
  );
  const { data, error } = useApi<Suggestions>(open ? url : null);

  const toggle = (param: string, value: string) => () => {
    const current = params.getAll(param);
    go({
      [param]: current.includes(value) ? current.filter((other) => other !== value) : [...current, value],
    });
    setText("");
    setOpen(false);
  };
  const names = (data?.names ?? []).filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
  const choices: Choice[] = names.map((name) => ({
    id: `is ${name}`,
    choose: toggle(field, name),
    label: (
      <>
        <Highlighted text={name} part={typed} />
        {params.getAll(field).includes(name) && (
          <Check size={13} aria-label="chosen" className="ml-auto shrink-0" />
        )}
      </>
    ),
  }));
  if (typed) {
    const contains = {
      id: "has",
      choose: toggle(`${field}_has`, typed),
      label: <span className="truncate">Contains “{typed}”</span>,
    };
    // Enter takes the top choice: the name that was typed in full, or else every name that holds the text.
    choices.splice(names[0]?.toLowerCase() === typed.toLowerCase() ? 1 : 0, 0, contains);
  }
  const { inputProps, list } = useCombobox(choices, open);
  const noneFound = data?.complete ? "No name matches under the other filters." : "None in recent runs.";
  const hint =
    error?.message ??
    (!data
      ? "Looking…"
      : names.length === 0
        ? noneFound
        : !data.complete && "From the newest runs. Type to find others.");

  return (
    <div className="max-md:min-w-16 max-md:flex-1 md:relative">
      <input
        {...inputProps}
        id={`filter-${field}`}
        aria-label={`Filter by ${NAME_LABELS[field]}`}
        placeholder={NAME_LABELS[field]}
        maxLength={512}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setOpen(true);
        }}
        onFocus={() => setOpen(true)}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={(event) => {
          if (event.key === "ArrowDown") setOpen(true);
          inputProps.onKeyDown(event);
        }}
        className="field w-full md:w-32"
      />
      {open && (
        <div className="absolute z-30 mt-1 rounded-lg border bg-page shadow-lg max-md:inset-x-2 md:w-96">
          {list}
          {hint && (
            <p role="status" className="px-3 py-1.5 text-xs text-muted">
              {hint}
            </p>
          )}
        </div>
      )}
    </div>
  );
}
