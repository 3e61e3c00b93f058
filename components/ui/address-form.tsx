"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import type { ParamChanges } from "@/lib/url";
import { Button } from "./button";
import { NameInput, type NameInputSpec } from "./name-input";
import { setUrlState } from "./use-url-state";

interface AddressFormProps {
  inputs: NameInputSpec[];
  action: string;
  /** Parameters that a new choice makes meaningless. */
  resets?: ParamChanges;
}

/** Edits some of the address's parameters, and follows the address when it changes. */
export function AddressForm(props: AddressFormProps) {
  const url = useSearchParams();
  const initial = Object.fromEntries(props.inputs.map(({ name }) => [name, url.get(name) ?? ""]));
  return <Fields key={JSON.stringify(initial)} initial={initial} {...props} />;
}

function Fields({ inputs, action, resets, initial }: AddressFormProps & { initial: Record<string, string> }) {
  const [values, setValues] = useState(initial);
  return (
    <form
      className="flex flex-wrap items-end gap-2 border-b px-3 py-2"
      onSubmit={(event) => {
        event.preventDefault();
        setUrlState({ ...values, ...resets }, "push");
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
