"use client";

import { useId, useState } from "react";
import type { NameField } from "@/lib/airflow/filter";
import type { ParamChanges } from "@/lib/url";
import { useApi } from "../ui/use-api";
import { useDebounced } from "../ui/use-debounced";

export interface NameInputSpec {
  /** The parameter that it fills. */
  name: string;
  label: string;
  /** What to suggest, and the other parameters that narrow it. */
  suggests?: { field: NameField; under: string[] };
  placeholder?: string;
  required?: boolean;
}

interface NameInputProps extends NameInputSpec {
  values: Record<string, string>;
  onChange(values: Record<string, string>): void;
}

/** One field of a form that names a DAG, run, task or key. */
export function NameInput({ name, label, suggests, values, onChange, ...input }: NameInputProps) {
  const listId = useId();
  const [focused, setFocused] = useState(false);
  const value = values[name] ?? "";
  const under: ParamChanges = Object.fromEntries(
    suggests?.under.map((other) => [other, values[other]]) ?? [],
  );
  const text = useDebounced(value, 150);
  const { data } = useApi(
    "/api/suggest",
    focused && suggests ? { ...under, field: suggests.field, text } : null,
  );
  return (
    <label className={`flex flex-col gap-1 text-xs text-muted ${suggests ? "min-w-36 flex-1" : "w-24"}`}>
      {label}
      <input
        {...input}
        value={value}
        list={suggests && listId}
        autoComplete="off"
        spellCheck={false}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onChange={(event) => onChange({ ...values, [name]: event.target.value })}
        className="field w-full font-mono"
      />
      <datalist id={listId}>
        {data?.names.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </label>
  );
}
