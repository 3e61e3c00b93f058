"use client";

import { Pencil, Plus, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { createContext, type ReactNode, use, useState } from "react";
import type { ChangeAction } from "@/features/edit/types";
import type { XcomRow } from "@/lib/airflow/xcom";
import { IconButton } from "../ui/button";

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
      <IconButton label="Add an XCom" onClick={() => setOpen(true)} Icon={Plus} variant="plain" />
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
      <IconButton label="Edit" onClick={() => setOpen({ kind: "edit", row })} Icon={Pencil} />
      <IconButton label="Delete" onClick={() => setOpen({ kind: "delete", row })} Icon={Trash2} />
      {open && <EditDialog {...open} action={action} onClose={() => setOpen(undefined)} />}
    </>
  );
}
