"use client";

import { Pencil, Plus, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { createContext, type ReactNode, use, useState } from "react";
import type { ChangeAction } from "@/lib/edit/types";
import type { XcomRow } from "@/lib/xcom";
import { Button } from "../ui/button";

const AddDialog = dynamic(() => import("./add-dialog").then((module) => module.AddDialog));
const EditDialog = dynamic(() => import("./edit-dialog").then((module) => module.EditDialog));

const Action = createContext<ChangeAction | null>(null);

/** Without an action there are no buttons. */
export function EditProvider({ action, children }: { action: ChangeAction | null; children: ReactNode }) {
  return <Action value={action}>{children}</Action>;
}

export function AddButton() {
  const action = use(Action);
  const [open, setOpen] = useState(false);
  if (!action) return null;
  return (
    <>
      <Button aria-label="Add an XCom" title="Add an XCom" onClick={() => setOpen(true)}>
        <Plus size={14} />
      </Button>
      {open && <AddDialog action={action} onClose={() => setOpen(false)} />}
    </>
  );
}

export function EditButtons({ row }: { row: XcomRow }) {
  const action = use(Action);
  const [open, setOpen] = useState<{ kind: "edit" | "delete"; row: XcomRow }>();
  if (!action) return null;
  return (
    <>
      <Button variant="quiet" aria-label="Edit" title="Edit" onClick={() => setOpen({ kind: "edit", row })}>
        <Pencil size={14} />
      </Button>
      <Button
        variant="quiet"
        aria-label="Delete"
        title="Delete"
        onClick={() => setOpen({ kind: "delete", row })}
      >
        <Trash2 size={14} />
      </Button>
      {open && <EditDialog {...open} action={action} onClose={() => setOpen(undefined)} />}
    </>
  );
}
