"use client";

import { useState } from "react";
import type { XcomRow } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import type { Problem } from "@/lib/problem";
import { Button } from "../ui/button";
import { Dialog, useUnsaved } from "../ui/dialog";
import { Answer, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { useKept } from "../ui/use-kept";
import { SideLine } from "../xcom/change-list";
import { Readers } from "../xcom/readers";
import { NO_PANEL, useGridAddress } from "../xcom/use-grid-address";
import { ChangeForm } from "./change-form";
import { JsonField } from "./json-field";

interface EditDialogProps {
  kind: "edit" | "delete";
  row: XcomRow;

  onClose(): void;
}

function Body({ kind, row: { id }, onClose }: EditDialogProps) {
  const { change } = useGridAddress();
  const [reveal, setReveal] = useState(false);
  const [typed, setTyped] = useState<string>();
  // Its version guards against overwriting, so it is renewed only on request.
  const asked = useApi("/api/xcoms/{id}/draft", { id, reveal: reveal ? 1 : null }, { staleTime: "static" });
  const draft = useKept(asked.data);
  useUnsaved(typed !== undefined && typed !== draft?.text);
  if (!draft) return <Answer of={asked}>{() => null}</Answer>;

  const { version, refusals, preview } = draft;
  const text = typed ?? draft.text;
  const notices = (
    <>
      {asked.error && <Notice tone="error">{asked.error.message}</Notice>}
      {refusals[kind] && <Notice tone="warning">This is off. {refusals[kind]}</Notice>}
    </>
  );
  if (refusals[kind] && typed === undefined) return notices;
  const remedy = ({ code }: Problem) =>
    code === "changed_meanwhile" && (
      <button type="button" className="link" onClick={() => asked.refetch()}>
        {kind === "edit" ? "Keep my text and review it against the new value" : "Show the new value"}
      </button>
    );
  if (kind === "delete") {
    const onDone = () => {
      onClose();
      change(NO_PANEL);
    };
    return (
      <ChangeForm kind="deleteXcom" change={{ id, version }} {...{ onDone, remedy }}>
        <SideLine when="before" text={preview} />
        <p>This cannot be undone. A task that pulls it afterwards gets None.</p>
        {notices}
      </ChangeForm>
    );
  }
  if (text === null) {
    return (
      <div className="flex flex-col gap-3">
        <Notice>
          <p className="mb-2">
            This value holds secrets. It is edited unmasked, so that no mask is saved in their place.
          </p>
          <Button onClick={() => setReveal(true)}>Reveal and edit</Button>
        </Notice>
        {notices}
      </div>
    );
  }
  return (
    <ChangeForm kind="editXcom" change={{ id, version, text }} onDone={onClose} remedy={remedy}>
      <JsonField autoFocus text={text} onChange={setTyped} />
      {notices}
    </ChangeForm>
  );
}

export function EditDialog(props: EditDialogProps) {
  const { kind, row, onClose } = props;
  return (
    <Dialog
      changes
      title={`${kind === "edit" ? "Edit" : "Delete"} ${row.key}`}
      wide={kind === "edit"}
      onClose={onClose}
    >
      <p className="mb-3 font-mono text-xs text-muted wrap-anywhere">
        {row.dagId} / {row.runId} / {taskLabel(row)}
      </p>
      <div className="mb-3">
        <Readers row={row} plain />
      </div>
      <Body {...props} />
    </Dialog>
  );
}
