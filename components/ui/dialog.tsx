"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button";

/** Open while it is rendered. The browser traps focus, closes it on Esc and gives focus back. */
export function Dialog({
  title,
  onClose,
  wide,
  children,
}: {
  title: string;
  onClose(): void;
  wide?: boolean;
  children: ReactNode;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      aria-labelledby={titleId}
      className={clsx(
        "mx-auto mt-[8dvh] max-h-[84dvh] w-[calc(100vw-1rem)] rounded-lg border bg-page font-sans whitespace-normal text-ink shadow-xl backdrop:bg-black/40",
        wide ? "max-w-4xl" : "max-w-lg",
      )}
    >
      <div className="flex items-center justify-between border-b py-2 pr-2 pl-4">
        <h2 id={titleId} className="text-sm font-semibold">
          {title}
        </h2>
        <Button variant="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X size={14} />
        </Button>
      </div>
      <div className="p-4">{children}</div>
    </dialog>
  );
}
