"use client";

import { useState } from "react";
import { Dialog, useUnsaved } from "../ui/dialog";
import { Loading, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { NameInput, type NameInputSpec } from "../xcom/name-input";
import { CLEAR_FILTERS, useGridAddress } from "../xcom/use-grid-address";
import { ChangeForm } from "./change-form";
import { JsonField } from "./json-field";

const INPUTS: NameInputSpec[] = [
  { name: "dag", label: "DAG", required: true, suggests: { field: "dag", under: [] } },
  { name: "run", label: "Run", required: true, suggests: { field: "run", under: ["dag"] } },
  { name: "task", label: "Task", required: true, suggests: { field: "task", under: ["dag"] } },
  { name: "key", label: "Key", required: true, suggests: { field: "key", under: ["dag", "task"] } },
  { name: "map", label: "Map index", placeholder: "none" },
];
const ITERATION: NameInputSpec = { name: "iteration", label: "Iteration", placeholder: "none" };

interface AddDialogProps {
  onClose(): void;
}

function AddForm({ onClose, hasLoops }: AddDialogProps & { hasLoops: boolean }) {
  const { params, go } = useGridAddress();
  const [values, setValues] = useState(() =>
    Object.fromEntries(INPUTS.map(({ name }) => [name, params.get(name) ?? ""])),
  );
  const [text, setText] = useState("");
  useUnsaved(text.trim() !== "");
  const { dag = "", run = "", task = "", key = "" } = values;
  const [map, iteration] = [values.map, values.iteration].map((index) => index?.trim() || undefined);
  return (
    <ChangeForm
      kind="addXcom"
      change={{ dag, run, task, key, map, iteration, text }}
      onDone={({ id }) => {
        onClose();
        go({ ...CLEAR_FILTERS, dag: dag.trim(), run: run.trim(), xcom: id });
      }}
    >
      <div className="flex flex-wrap gap-2">
        {[...INPUTS, ...(hasLoops ? [ITERATION] : [])].map((input) => (
          <NameInput key={input.name} {...input} values={values} onChange={setValues} />
        ))}
      </div>
      <JsonField text={text} onChange={setText} />
    </ChangeForm>
  );
}

export function AddDialog(props: AddDialogProps) {
  const dag = useGridAddress().params.get("dag");
  const { data, error } = useApi("/api/xcoms/draft", { dag }, { staleTime: "static" });
  return (
    <Dialog changes title="Add an XCom" wide onClose={props.onClose}>
      {error && <Notice tone="error">{error.message}</Notice>}
      {!data && !error && <Loading />}
      {data?.refusal && <Notice tone="warning">This is off. {data.refusal}</Notice>}
      {data?.refusal === null && <AddForm {...props} hasLoops={data.hasLoops} />}
    </Dialog>
  );
}
