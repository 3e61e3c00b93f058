"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { useState } from "react";
import { Button } from "./button";

const MenuPopover = dynamic(() => import("./menu-popover").then((module) => module.MenuPopover), {
  ssr: false,
});

/** A button that drops down a small form, whose code is loaded when it is first opened. */
export function Menu({ label, children }: { label: ReactNode; children(close: () => void): ReactNode }) {
  const [button, setButton] = useState<HTMLElement>();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={(event) => {
          setButton(event.currentTarget);
          setOpen(!open);
        }}
      >
        {label}
      </Button>
      {button && (
        <MenuPopover button={button} open={open} setOpen={setOpen}>
          {children(() => setOpen(false))}
        </MenuPopover>
      )}
    </>
  );
}
