"use client";

import { useState } from "react";
import type { ChangeAction, Draft } from "@/features/edit/types";
import { taskLabel } from "@/lib/airflow/run";
import type { XcomRow } from "@/lib/airflow/xcom";
import type { Problem } from "@/lib/errors";
import { withParams } from "@/lib/url";
import { useGridLocation } from "../grid/grid-location";
import { SideLine } from "../history/change-list";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Loading, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { setUrlState } from "../ui/use-url-state";
import { ChangeForm } from "./change-form";
import { JsonField } from "./json-field";

interface EditDialogProps {
  kind: "edit" | "delete";
  row: XcomRow;
  action: ChangeAction;
  onClose(): void;
}

function Body({ kind, row: { id }, action, onClose }: EditDialogProps) {
  const { refresh } = useGridLocation();
  const [reveal, setReveal] = useState(false);
  const [loads, setLoads] = useState(0);
  const [typed, setTyped] = useState<string>();
  const url = withParams(`/api/xcoms/${id}/draft`, { reveal: reveal ? 1 : null });
  const { data: draft, error } = useApi<Draft>(url, loads);
  if (error) return <Notice tone="error">{error.message}</Notice>;
  if (!draft) return <Loading />;
  const { version, refusals, preview } = draft;
  if (refusals[kind]) return <Notice tone="warning">This is off. {refusals[kind]}</Notice>;

  const remedy = ({ code }: Problem) =>
    code === "changed_meanwhile" && (
      <button type="button" className="link" onClick={() => setLoads(loads + 1)}>
        {kind === "edit" ? "Keep my text and review it against the new value" : "Show the new value"}
      </button>
    );
  const onDone = () => {
    onClose();
    if (kind === "delete") setUrlState({ xcom: null, tab: null });
    refresh();
  };
  if (kind === "delete") {
    return (
      <ChangeForm change={{ kind, id, version }} {...{ action, onDone, remedy }}>
        <SideLine when="before" text={preview} />
        <p>This cannot be undone. A task that pulls it afterwards gets None.</p>
      </ChangeForm>
    );
  }
  if (draft.text === null) {
    return (
      <Notice>
        <p className="mb-2">
          This value holds secrets. It is edited unmasked, so that no mask is saved in their place.
        </p>
        <Button onClick={() => setReveal(true)}>Reveal and edit</Button>
      </Notice>
    );
  }
  const text = typed ?? draft.text;
  return (
    <ChangeForm change={{ kind, id, version, text }} {...{ action, onDone, remedy }}>
      <JsonField text={text} onChange={setTyped} />
    </ChangeForm>
  );
}

export function EditDialog(props: EditDialogProps) {
  const { kind, row, onClose } = props;
  return (
    <Dialog
      title={`${kind === "edit" ? "Edit" : "Delete"} ${row.key}`}
      wide={kind === "edit"}
      onClose={onClose}
    >
      <p className="mb-3 font-mono text-xs text-muted wrap-anywhere">
        {row.dagId} / {row.runId} / {taskLabel(row)}
      </p>
      <Body {...props} />
    </Dialog>
  );
}
