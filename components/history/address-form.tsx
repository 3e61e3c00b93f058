"use client";

import { useState } from "react";
import type { ParamChanges } from "@/lib/url";
import { Button } from "../ui/button";
import { useAddress } from "../ui/use-address";
import { NameInput, type NameInputSpec } from "../xcom/name-input";

interface AddressFormProps {
  inputs: NameInputSpec[];
  action: string;
  /** Parameters that a new choice makes meaningless. */
  resets?: ParamChanges;
  /** When the same is asked again. */
  onRepeat(): void;
}

/** Edits some of the address's parameters, and follows the address when it changes. */
export function AddressForm({ inputs, action, resets, onRepeat }: AddressFormProps) {
  const [url, setUrl] = useAddress([...inputs.map(({ name }) => name), ...Object.keys(resets ?? {})]);
  const current = Object.fromEntries(inputs.map(({ name }) => [name, url.get(name) ?? ""]));
  const shown = JSON.stringify(current);
  const [draft, setDraft] = useState({ of: shown, values: current });
  if (draft.of !== shown) setDraft({ of: shown, values: current });
  const { values } = draft;
  const setValues = (values: typeof current) => setDraft({ of: shown, values });
  return (
    <form
      className="flex flex-wrap items-end gap-2 border-b px-3 py-2"
      onSubmit={(event) => {
        event.preventDefault();
        const same = JSON.stringify(values) === shown;
        if (same) onRepeat();
        setUrl({ ...values, ...resets }, same ? "replace" : "push");
      }}
    >
      {inputs.map((input) => (
        <NameInput key={input.name} {...input} values={values} onChange={setValues} />
      ))}
      <Button type="submit" variant="primary">
        {action}
      </Button>
    </form>
  );
}
