"use client";

import { Pencil, Plus, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { createContext, use, useState } from "react";
import type { XcomRow } from "@/lib/airflow/models";
import { useMayAct } from "../ui/actions";
import { IconButton } from "../ui/button";

const AddDialog = dynamic(() => import("./add-dialog").then((module) => module.AddDialog));
const EditDialog = dynamic(() => import("./edit-dialog").then((module) => module.EditDialog));

type Editing = { kind: "add" } | { kind: "edit" | "delete"; row: XcomRow };

const Begin = createContext<(editing: Editing) => void>(() => {});

/** Holds the open editor above the rows and the panel, so that it outlives the XCom that it is about. */
export function EditProvider({ children }: { children: ReactNode }) {
  const [editing, setEditing] = useState<Editing>();
  const close = () => setEditing(undefined);
  return (
    <Begin value={setEditing}>
      {children}
      {editing &&
        (editing.kind === "add" ? (
          <AddDialog onClose={close} />
        ) : (
          <EditDialog {...editing} onClose={close} />
        ))}
    </Begin>
  );
}

export function AddButton() {
  const begin = use(Begin);
  return (
    useMayAct() && (
      <IconButton label="Add an XCom" onClick={() => begin({ kind: "add" })} Icon={Plus} variant="plain" />
    )
  );
}

export function EditButtons({ row }: { row: XcomRow }) {
  const begin = use(Begin);
  if (!useMayAct()) return null;
  return (
    <>
      <IconButton label="Edit" onClick={() => begin({ kind: "edit", row })} Icon={Pencil} />
      <IconButton label="Delete" onClick={() => begin({ kind: "delete", row })} Icon={Trash2} />
    </>
  );
}
