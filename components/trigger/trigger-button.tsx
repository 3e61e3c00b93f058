"use client";

import { Play, RotateCw } from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { Button } from "../ui/button";

const TriggerDialog = dynamic(() => import("./trigger-dialog").then((module) => module.TriggerDialog), {
  ssr: false,
});

export interface TriggerPreset {
  /** Without it, the dialog asks for a DAG. */
  dagId?: string;
  /** Starts from the conf of this run of that DAG. */
  againRunId?: string;
}

export function TriggerButton(preset: TriggerPreset) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        variant={preset.againRunId ? "plain" : "primary"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {preset.againRunId ? <RotateCw size={13} /> : <Play size={13} />}
        {preset.againRunId ? "Run again with this conf" : <span className="max-sm:sr-only">Trigger</span>}
      </Button>
      {open && <TriggerDialog preset={preset} onClose={() => setOpen(false)} />}
    </>
  );
}
