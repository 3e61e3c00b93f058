import { useState } from "react";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Loading, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";
import { DagPicker } from "./dag-picker";
import type { TriggerPreset } from "./trigger-button";
import { TriggerForm } from "./trigger-form";

export function TriggerDialog({ preset, onClose }: { preset: TriggerPreset; onClose(): void }) {
  const [{ dagId, againRunId }, choose] = useState(preset);
  const {
    data: form,
    error,
    isLoading: loading,
  } = useApi("/api/trigger/form", dagId ? { dag: dagId, run: againRunId } : null, { staleTime: "static" });
  const chooseAnother = (
    <Button variant="quiet" onClick={() => choose({})}>
      Another DAG
    </Button>
  );
  return (
    <Dialog
      changes
      title={dagId ? `Trigger ${dagId}` : "Trigger a DAG"}
      wide={Boolean(dagId)}
      onClose={onClose}
    >
      {!dagId && <DagPicker onPick={(dagId) => choose({ dagId })} />}
      {loading && <Loading>Reading the DAG's parameters…</Loading>}
      {error && <Notice tone="error">{error.message}</Notice>}
      {error?.code === "no_such_dag" && <div className="mt-3">{chooseAnother}</div>}
      {form && (
        <TriggerForm form={form} onDone={onClose}>
          {chooseAnother}
        </TriggerForm>
      )}
    </Dialog>
  );
}
