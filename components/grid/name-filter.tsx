"use client";

import { Check } from "lucide-react";
import { useEffect, useState } from "react";
import { FILTER_PARAMS } from "@/features/grid/address";
import { NAME_LABELS, type NameField } from "@/lib/airflow/filter";
import { pickParams } from "@/lib/url";
import type { Choice, Combobox } from "../ui/combobox";
import { Highlighted } from "../ui/highlighted";
import { useApi } from "../ui/use-api";
import { useDebounced } from "../ui/use-debounced";
import { useGridAddress } from "../xcom/use-grid-address";

export function NameFilter({ field }: { field: NameField }) {
  const { params, go } = useGridAddress();
  const [text, setText] = useState("");
  const [open, setOpen] = useState(false);
  const id = `filter-${field}`;
  // The list's code is a tenth of the page's, so a plain field stands in until it is wanted.
  const [loaded, setLoaded] = useState<{ Combobox: typeof Combobox; hadFocus: boolean }>();
  useEffect(() => {
    if (!open || loaded) return;
    void import("../ui/combobox").then(({ Combobox }) =>
      setLoaded({ Combobox, hadFocus: document.activeElement?.id === id }),
    );
  }, [open, loaded, id]);
  const typed = text.trim();
  const asked = useDebounced(typed, 80);
  const others = pickParams(params, FILTER_PARAMS);
  const narrowing = { ...others, [field]: null, [`${field}_has`]: null, q: null, where: null, secret: null };
  const query = { ...narrowing, field, text: asked };
  const first = useApi("/api/suggest", open ? { ...query, quick: 1 } : null);
  const all = useApi("/api/suggest", open && first.data?.complete === false ? query : null);
  const [data, error] = [all.data ?? first.data, all.error ?? first.error];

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

  const noneFound = data?.complete ? "No name matches under the other filters." : "None in recent runs.";
  const hint =
    error?.message ??
    (!data || (all.isLoading && names.length === 0)
      ? "Looking…"
      : names.length === 0
        ? noneFound
        : !data.complete && "From the newest runs. Type to find others.");

  const onText = (text: string) => {
    setText(text);
    setOpen(true);
  };
  const input = {
    id,
    value: text,
    "aria-label": `Filter by ${NAME_LABELS[field]}`,
    placeholder: NAME_LABELS[field],
    maxLength: 512,
    onFocus: () => setOpen(true),
    onClick: () => setOpen(true),
    onBlur: () => setOpen(false),
    className: "field w-full md:w-32",
  };

  return (
    <div className="max-md:min-w-16 max-md:flex-1 md:relative">
      {loaded ? (
        <loaded.Combobox
          {...input}
          {...{ choices, open, hint, onText }}
          autoFocus={loaded.hadFocus}
          onOpen={setOpen}
          listClassName="absolute z-30 mt-1 rounded-lg border bg-page shadow-lg max-md:inset-x-2 md:w-96"
        />
      ) : (
        <input
          {...input}
          role="combobox"
          aria-expanded={false}
          autoComplete="off"
          onChange={(event) => onText(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && choices[0]?.choose()}
        />
      )}
    </div>
  );
}
