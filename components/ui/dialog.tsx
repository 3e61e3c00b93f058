"use client";

import { DialogHeading, Dialog as Modal } from "@ariakit/react";
import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { createContext, use, useLayoutEffect, useState } from "react";
import { IconButton } from "./button";
import { useInstance } from "./instance";
import { Notice } from "./notice";

const Unsaved = createContext<(unsaved: boolean) => void>(() => {});

/** While this holds, the dialog around the component asks before it closes. */
export function useUnsaved(unsaved: boolean): void {
  const report = use(Unsaved);
  // Before the next key can come, or an Esc just after typing would lose the text.
  useLayoutEffect(() => report(unsaved), [report, unsaved]);
}

interface DialogProps {
  title: string;
  onClose(): void;
  wide?: boolean;
  /** It changes something in Airflow, so it says in which. */
  changes?: boolean;
  children: ReactNode;
}

/** Open while it is rendered. */
export function Dialog({ title, onClose, wide, changes, children }: DialogProps) {
  const { name } = useInstance();
  const [unsaved, setUnsaved] = useState(false);
  const [asking, setAsking] = useState(false);
  const close = () => (unsaved ? setAsking(true) : onClose());
  return (
    <Modal
      open
      preventBodyScroll={false}
      hideOnInteractOutside={false}
      hideOnEscape={(event) => {
        event.preventDefault();
        close();
        return false;
      }}
      backdrop={<div className="z-40 bg-black/40" />}
      className={clsx(
        "fixed inset-x-0 top-[8dvh] z-40 mx-auto max-h-[84dvh] w-[calc(100vw-1rem)] overflow-auto rounded-lg border bg-page shadow-xl outline-none",
        wide ? "max-w-4xl" : "max-w-lg",
      )}
    >
      <DialogHeading
        render={
          <h2>
            {title}
            {changes && name && (
              <>
                {" "}
                on <span className="instance-name">{name}</span>
              </>
            )}
          </h2>
        }
        className="border-b py-3 pr-12 pl-4 text-sm font-semibold wrap-anywhere"
      />
      {asking && unsaved && (
        <Notice tone="warning" className="mx-4 mt-4">
          <span role="alert">What you typed has not been saved.</span>{" "}
          <button type="button" className="link" onClick={onClose}>
            Discard it and close
          </button>
        </Notice>
      )}
      <div className="p-4">
        <Unsaved value={setUnsaved}>{children}</Unsaved>
      </div>
      {/* Last, so that the first field gets the focus. */}
      <IconButton label="Close" Icon={X} className="absolute top-2 right-2" onClick={close} />
    </Modal>
  );
}
