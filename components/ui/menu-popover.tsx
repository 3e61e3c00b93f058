"use client";

import { Popover, usePopoverStore } from "@ariakit/react";
import type { ReactNode } from "react";

interface MenuPopoverProps {
  button: HTMLElement;
  open: boolean;
  setOpen(open: boolean): void;
  children: ReactNode;
}

export function MenuPopover({ button, open, setOpen, children }: MenuPopoverProps) {
  const store = usePopoverStore({ open, setOpen, placement: "bottom-start" });
  return (
    <Popover
      store={store}
      portal
      fitViewport
      gutter={4}
      aria-label={button.textContent ?? ""}
      finalFocus={button}
      getAnchorRect={() => button.getBoundingClientRect()}
      hideOnInteractOutside={({ target }) => !button.contains(target as Node)}
      hideOnEscape={(event) => {
        event.preventDefault();
        return true;
      }}
      className="z-30 w-72 overflow-auto rounded-lg border bg-page p-3 shadow-lg outline-none"
    >
      {children}
    </Popover>
  );
}
